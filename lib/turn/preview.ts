import type { XmlCorrectionPipeline } from '../correction/pipeline'
import { CorrectionStream } from '../correction/stream'
import type { StreamEvent } from '../parser/types'

/** When JSON was asked for, an object is the answer, even if it is shaped like a call. */
export function isStructuredAnswer(text: string): boolean {
  return text.trimStart().startsWith('{')
}

/** The events of a reply's text, to show while it comes. The loop judges the whole reply afterwards. */
export class PreviewStream {
  private stream?: CorrectionStream<undefined>
  private isAnswer = false
  /** White space that does not yet tell whether a structured answer follows. */
  private held = ''

  constructor(private readonly turn: { pipeline: XmlCorrectionPipeline; isStructured: boolean }) {}

  push(chunk: string): StreamEvent<undefined>[] {
    if (this.stream) return this.stream.push(chunk)
    if (this.isAnswer) return [{ type: 'text', text: chunk }]
    const text = this.held + chunk
    const isBlank = chunk.trim() === ''
    this.held = isBlank ? text : ''
    if (isBlank) return []
    this.isAnswer = this.turn.isStructured && isStructuredAnswer(text)
    if (!this.isAnswer) this.stream = new CorrectionStream(this.turn.pipeline.parser.open(noResult), noResult)
    return this.push(text)
  }

  end(finishReason?: string): StreamEvent<undefined>[] {
    return this.stream?.end({ finishReason }) ?? (this.held ? [{ type: 'text', text: this.held }] : [])
  }

  /** Frees the text of a reply that will not end. */
  discard(): void {
    this.stream?.discard()
  }
}

function noResult(): undefined {}
