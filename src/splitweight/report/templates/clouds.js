// Each cluster's trees as faint cladograms under its consensus, from positions that Python worked out.
function drawCloud(canvas, { names, edges, outline, opacity }, color) {
  const pitch = Math.min(34, Math.max(520 / names.length, Math.min(15, 900 / names.length)));
  ruler.font = FONT.replace("12", Math.min(12, pitch - 1));
  const room = pitch >= 8 ? 16 + Math.max(...names.map((name) => ruler.measureText(name).width)) : 8;
  const page = byId("clouds").clientWidth;
  const [width, height] = [Math.max(Math.min(page, 280 + room), Math.min(page / data.clouds.length - 20, 560)), pitch * (names.length + 0.6)];
  const sharpness = Math.max(2, devicePixelRatio);
  Object.assign(canvas, { width: width * sharpness, height: height * sharpness }).style.width = `${width}px`;
  const pen = canvas.getContext("2d");
  pen.scale(sharpness, sharpness);
  Object.assign(pen, { font: ruler.font, textBaseline: "middle", lineWidth: room > 8 ? 1 : 0.5, fillStyle: "white" }).fillRect(0, 0, width, height);
  ruler.font = FONT;
  const span = Math.max(width - room, 100) - 12;
  const point = (ends, i) => [8 + (span * ends[i]) / 400, pitch * (ends[i + 1] / 40 + 0.8)];
  for (const [ends, strokeStyle, globalAlpha] of [[edges, color, opacity], [outline, INK, 0.9]]) {
    Object.assign(pen, { strokeStyle, globalAlpha });
    // A stroke does not darken where it crosses itself, so each edge is its own.
    for (let i = 0; i < ends.length; i += 4) pen.stroke(new Path2D(`M${point(ends, i)}L${point(ends, i + 2)}`));
  }
  pen.fillStyle = INK;
  if (room > 8) names.forEach((name, row) => pen.fillText(name, span + 16, pitch * (row + 0.8)));
}

views.push([[], () => data.clouds.forEach((cloud, i) => drawCloud(byId(`cloud-${i + 1}`), cloud, data.colors[i + 1]))]);
