import { failure, type Work } from '../types'
import { answerFor } from './answer'

addEventListener('message', ({ data }: MessageEvent<Work>) => {
  try {
    postMessage(answerFor(data))
  } catch (error) {
    postMessage(failure('The reply cannot be read', error))
  }
})
