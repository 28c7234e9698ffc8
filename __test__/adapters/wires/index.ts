import { chat } from './chat'
import { messages } from './messages'
import { ollama } from './ollama'
import { responses } from './responses'

export const WIRES = { chat, messages, responses, ollama }
