"""The baobab accessions of the paper."""

# One accession of each species, as in the paper.
SPECIES = {
    "Adi001": "A. digitata",
    "Aga001": "A. grandidieri",
    "Age001": "A. gregorii",
    "Ama006": "A. madagascariensis",
    "Ape001": "A. perrieri",
    "Aru001": "A. rubrostipa",
    "Asu001": "A. suarezensis",
    "Aza037": "A. za",
    "Smi165": "S. micranthum",
}
OUTGROUP = "Smi165"
