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
  unseen_from: { $ref: "#/$defs/names" }
  skip_hyphenated_lemmas: { type: boolean }
  validation_words: { type: integer, minimum: 1 }
  settings:
    type: object
    additionalProperties:
      type: object
      additionalProperties: { type: number, minimum: 0 }
  error_samples: { type: boolean }
  downloads:
    type: object
    additionalProperties: false
    properties:
      contact: { type: string, pattern: "^[ -~]*$" }
      retries: { type: integer, minimum: 0 }
      wikimedia: { type: string, pattern: "^https?://" }
  data: { type: string }
  sources:
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      required: [train, dev, test]
      properties:
        name: { type: string }
        encoding: { type: string }
        train: { $ref: "#/$defs/files" }
        dev: { $ref: "#/$defs/files" }
        test: { $ref: "#/$defs/files" }
        tables: { $ref: "#/$defs/files" }
        text: { $ref: "#/$defs/files" }
$defs:
  names:
    type: array
    items: { type: string }
  languages:
    type: array
    uniqueItems: true
    items:
      type: string
      pattern: '^[A-Za-z][\w-]*$'
      not: { enum: [all, data, report, ranker, score, scores, train] }
  files:
    type: [string, array]
    minLength: 1
    minItems: 1
    items: { type: string, minLength: 1 }
