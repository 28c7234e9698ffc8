import { checkText, wrongType } from '../checks'
import * as core from '../core'

export interface XMLOutputParserOptions {
  /** Keeps the spaces around the content. Default: `false`. */
  preserveWhitespace?: boolean
  /** Unescapes XML entities, once. Default: `true`. */
  unescape?: boolean
  /** Which of several occurrences `extract` returns. Default: `'first'`. */
  occurrence?: 'first' | 'last'
}

export interface ExtractionResult {
  success: boolean
  /** For a tag that is never closed, the rest of the text. Empty after any other failure. */
  content: string
  /** Why `success` is false. */
  error?: string
  /** Present when `extract` had several occurrences to choose from. */
  warnings?: string[]
  metadata: {
    tag_found: boolean
    /** The outermost occurrences, an unclosed last one included. */
    num_occurrences: number
    /** `'partial'` for a tag that is never closed. Absent when none was found. */
    extraction_method?: 'scan' | 'partial'
  }
}

/** Made at its first use: as a literal, it would have Node load Unicode's tables with the package. */
let tagNamePattern: RegExp | undefined
const isTagName = (name: string) => (tagNamePattern ??= RegExp('^[\\p{L}\\p{Nd}_-]+$', 'u')).test(name)

/**
 * Takes one phase, such as `<construction>` or `<think>`, out of a reply.
 *
 * @example
 * new XMLOutputParser().extract('<plan> Dig &amp; fill. </plan>', 'plan').content // 'Dig & fill.'
 */
export class XMLOutputParser {
  private readonly trims: boolean
  private readonly unescapes: boolean
  private readonly occurrence: 'first' | 'last'

  constructor(options: XMLOutputParserOptions = {}) {
    if (typeof options !== 'object' || options === null) throw wrongType('options', 'an object', options)
    const { preserveWhitespace = false, unescape = true, occurrence = 'first' } = options
    for (const [name, flag] of Object.entries({ preserveWhitespace, unescape })) {
      if (typeof flag !== 'boolean') throw wrongType(`options.${name}`, 'a boolean', flag)
    }
    if (occurrence !== 'first' && occurrence !== 'last') {
      throw new TypeError(`options.occurrence must be 'first' or 'last', not '${String(occurrence)}'`)
    }
    this.trims = !preserveWhitespace
    this.unescapes = unescape
    this.occurrence = occurrence
  }

  /** The content of the tag, inner tags included. Of nested tags of that name, the outermost. */
  extract(text: string, tagName: string): ExtractionResult {
    const refusal = refuse(text, tagName)
    if (refusal) return refusal
    const [result] = this.read(text, tagName, this.occurrence === 'first' ? core.Pick.First : core.Pick.Last)
    if (!result) return failure(`Tag '${tagName}' not found in text`)
    const count = result.metadata.num_occurrences
    if (count > 1) result.warnings = [`Found ${count} occurrences of tag '${tagName}'; using the ${this.occurrence}`]
    return result
  }

  /** One result for each occurrence, in order: none if the tag is absent, one failure if it cannot be looked for. */
  extractAll(text: string, tagName: string): ExtractionResult[] {
    const refusal = refuse(text, tagName)
    return refusal ? [refusal] : this.read(text, tagName, core.Pick.All)
  }

  private read(text: string, tagName: string, pick: core.Pick): ExtractionResult[] {
    const tape = core.extractTag(text, tagName, pick, this.trims, this.unescapes)
    const count = tape.int()
    const results: ExtractionResult[] = []
    while (!tape.done) {
      const success = tape.flag()
      results.push({
        success,
        content: tape.text(),
        ...(success ? undefined : { error: `Tag '${tagName}' is unclosed: its closing tag is missing` }),
        metadata: { tag_found: true, num_occurrences: count, extraction_method: success ? 'scan' : 'partial' },
      })
    }
    return results
  }
}

function refuse(text: string, tagName: string): ExtractionResult | undefined {
  checkText('text', text)
  checkText('tagName', tagName)
  if (text === '') return failure('Input text is empty')
  if (tagName === '') return failure('Invalid tag name: it is empty')
  if (!isTagName(tagName)) return failure(`Invalid tag name '${tagName}': use only letters, digits, '_' and '-'`)
  return undefined
}

function failure(error: string): ExtractionResult {
  return { success: false, content: '', error, metadata: { tag_found: false, num_occurrences: 0 } }
}
