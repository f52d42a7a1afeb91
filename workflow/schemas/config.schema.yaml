$schema: https://json-schema.org/draft/2020-12/schema
description: The workflow's config, after merging with the shipped one. See config/README.md.
type: object
additionalProperties: false
required: [seed, replicates, block_size, sample_sizes, outdir, example, baobab, robustness, partition, gene_flow]
properties:
  seed: &natural {type: integer, minimum: 0}
  replicates: {type: integer, minimum: 1, maximum: 100000}
  block_size: &positive {type: integer, minimum: 1}
  sample_sizes: &sample_sizes
    type: array
    minItems: 1
    uniqueItems: true
    items:
      type: [integer, array]
      minimum: 2
      maximum: 1000000
      minItems: 2
      maxItems: 2
      items: &size {type: integer, minimum: 2, maximum: 1000000}
  outdir: &text {type: string, minLength: 1}
  summaries: *text
  replace: {type: boolean}
  export: {type: boolean}
  run: &names {type: array, minItems: 1, uniqueItems: true, items: *text}

  experiments:
    type: object
    propertyNames: &name {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$"}
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        title: *text
        species_trees:
          type: object
          additionalProperties: false
          properties:
            file: *text
            newick: {type: array, minItems: 1, items: *text}
            all_rooted: {type: integer, minimum: 3, maximum: 6}
            birth_death:
              type: object
              additionalProperties: false
              required: [taxa, trees]
              properties:
                taxa: &taxa {type: integer, minimum: 4, maximum: 5000}
                trees: {type: integer, minimum: 1, maximum: 1000}
                birth: {type: number, exclusiveMinimum: 0}
                death: &amount {type: number, minimum: 0, maximum: 1.0e+12}
            nni: *positive
        edge_weights:
          type: [object, array]
          additionalProperties: false
          properties:
            constant: *amount
            uniform: &range {type: array, minItems: 2, maxItems: 2, items: *amount}
          minItems: 2
          items:
            type: object
            additionalProperties: false
            required: [name]
            properties:
              name: {type: string, pattern: "^[A-Za-z][A-Za-z0-9_.-]*$"}
              constant: *amount
              uniform: *range
        pairs:
          type: array
          minItems: 1
          uniqueItems: true
          items: {type: array, minItems: 2, maxItems: 2, uniqueItems: true, items: *positive}
        groups:
          type: array
          minItems: 1
          uniqueItems: true
          items: {type: array, minItems: 2, maxItems: 100, uniqueItems: true, items: *positive}
        network: *text
        individuals: {type: integer, minimum: 1, maximum: 1000}
        noise:
          type: object
          additionalProperties: false
          minProperties: 1
          properties:
            rate_sigma: {type: number, minimum: 0, maximum: 5}
            long_edge_share: {type: number, minimum: 0, maximum: 1}
        missing: {type: number, minimum: 0, exclusiveMaximum: 1}
        estimate:
          type: object
          additionalProperties: false
          required: [sites]
          properties:
            sites: {type: integer, minimum: 10, maximum: 1000000}
            rate: {type: number, exclusiveMinimum: 0, maximum: 10}
            tool: {enum: [nj, iqtree]}
        sample_sizes: *sample_sizes
        robinson_foulds: {type: boolean}

  methods:
    type: object
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        clusterer: *text
        scaling: *text # one of the library's
        pca: *positive
        params: {type: object}
        input: {enum: [matrix, trees]}
        command: {type: [string, array], minLength: 1, minItems: 1, items: {type: string}}
        files: *names
        timeout: {type: number, exclusiveMinimum: 0, maximum: 1000000}

  figures:
    type: object
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      required: [experiments]
      properties:
        experiments: *names
        methods: *names
        sizes: {enum: [all, ends, middle, largest]}
        scale: {enum: [linear, log]}
        count_above: {type: number, minimum: 0, maximum: 1}

  example:
    type: object
    additionalProperties: false
    required: [tree, species_trees, sample_size]
    properties:
      tree: *text
      species_trees: {type: array, minItems: 2, maxItems: 2, items: *text}
      sample_size: *size

  baobab:
    type: object
    additionalProperties: false
    required: [estimate, alignments, starts, outliers]
    properties:
      estimate: {type: boolean}
      alignments: *text
      starts: {type: integer, minimum: 1, maximum: 100000}
      outliers: {type: integer, minimum: 0, maximum: 300}

  datasets:
    type: object
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        trees: &one_or_more {type: [string, array], minLength: 1, minItems: 1, items: *text}
        alignments: *text
        model: *text
        loci: *text
        species: *text
        outgroup: *one_or_more
        # and the options of `splitweight cluster`, as the library declares them

  robustness:
    type: object
    additionalProperties: false
    required: [trees_per_cluster]
    properties:
      trees_per_cluster: {type: integer, minimum: 10, maximum: 1000000}

  gene_flow:
    type: object
    additionalProperties: false
    required: [shares, loci, taxa]
    properties:
      shares:
        {type: array, minItems: 1, uniqueItems: true, items: {type: number, exclusiveMinimum: 0, maximum: 0.5}}
      loci: {type: array, minItems: 1, uniqueItems: true, items: {type: integer, minimum: 20, maximum: 1000000}}
      taxa: {type: array, minItems: 1, uniqueItems: true, items: {type: integer, minimum: 6, maximum: 500}}

  partition:
    type: object
    additionalProperties: false
    required: [taxa, sites, data_sets, permutations]
    properties:
      taxa: {type: array, minItems: 1, uniqueItems: true, items: *taxa}
      sites: {type: array, minItems: 1, uniqueItems: true, items: {type: integer, minimum: 10}}
      data_sets: *positive
      permutations: {type: integer, minimum: 19}
