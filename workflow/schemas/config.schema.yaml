$schema: https://json-schema.org/draft/2020-12/schema
description: A study. Defaults are in config.yaml; systems and conditions are checked by name.
type: object
additionalProperties: false
properties:
  study: { type: string, pattern: '^\w[\w.-]*$' }
  description: { type: string }
  languages: { $ref: "#/$defs/languages", minItems: 1 }
  development_languages: { $ref: "#/$defs/languages" }
  seeds:
    type: array
    minItems: 1
    uniqueItems: true
    items: { type: integer, minimum: 0, maximum: 2147483647 }
  runs:
    type: array
    items:
      type: object
      additionalProperties: false
      required: [systems, conditions]
      properties:
        systems: { $ref: "#/$defs/names" }
        conditions: { $ref: "#/$defs/names" }
        languages:
          anyOf: [{ const: development }, { $ref: "#/$defs/languages" }]
  more_runs: { $ref: "#/properties/runs" }
  unseen_from: { $ref: "#/$defs/names" }
  skip_hyphenated_lemmas: { type: boolean }
  train_as_text: { type: boolean }
  validation_words: { type: integer, minimum: 1 }
  settings:
    type: object
    additionalProperties:
      type: object
      additionalProperties: { $ref: "#/$defs/value" }
  systems:
    type: object
    propertyNames: { type: string, pattern: '^[A-Za-z][\w-]*$' }
    additionalProperties:
      type: object
      properties:
        base: { type: string }
        class: { type: string, pattern: '^[\w.]+:[\w.]+$' }
        train: { type: string }
        predict: { type: string }
        version: { type: [integer, string] }
        validation: { type: boolean }
        whole_resources: { type: boolean }
        gpu: { type: boolean }
      additionalProperties: { $ref: "#/$defs/value" }
      if: { required: [predict] }
      then:
        properties: { train: true, predict: true, version: true, gpu: true }
        additionalProperties: false
  redo_outdated: { type: [boolean, array], items: { type: string } }
  error_samples: { type: boolean }
  downloads:
    type: object
    additionalProperties: false
    properties:
      contact: { type: string, pattern: "^[ -~]*$" }
      retries: { type: integer, minimum: 0 }
      wikimedia: { type: string, pattern: "^https?://" }
      unimorph: { type: string, pattern: "^https?://" }
      copies: { type: string }
  data: { type: string }
  sources:
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      required: [train, test]
      properties:
        name: { type: string }
        encoding: { type: string }
        megabytes: { type: number, minimum: 0 }
        train: { $ref: "#/$defs/files" }
        dev: { $ref: "#/$defs/files" }
        test: { $ref: "#/$defs/files" }
        tables: { $ref: "#/$defs/files" }
        text: { $ref: "#/$defs/files" }
$defs:
  value: { type: [number, boolean, string] }
  names:
    type: array
    items: { type: string }
  languages:
    type: array
    uniqueItems: true
    items:
      type: string
      pattern: '^[A-Za-z][\w-]*$'
      not: { enum: [all, context, data, download, generate, ranker, report, score, train, unpack] }
  files:
    type: [string, array]
    minLength: 1
    minItems: 1
    items: { type: string, minLength: 1 }
