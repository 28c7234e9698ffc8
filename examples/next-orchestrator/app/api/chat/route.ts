import { z } from 'zod'
import { scriptedProvider } from '../../../lib/providers'
import { isValidationFailure, runLLM } from '../../../lib/run-llm'
import { studio } from '../../../lib/studio'

const ChatRequest = z.object({
  message: z.string().default(''),
  /** What the model answers, turn by turn. The last reply repeats. */
  replies: z.array(z.object({ content: z.string().max(1_000_000), finishReason: z.string().optional() })).min(1),
})

export async function POST(request: Request): Promise<Response> {
  const body = ChatRequest.safeParse(await request.json().catch(() => undefined))
  if (!body.success) return Response.json({ error: z.prettifyError(body.error) }, { status: 400 })
  try {
    return Response.json(await runLLM(body.data.message, studio, scriptedProvider(body.data.replies)))
  } catch (error) {
    if (isValidationFailure(error)) return Response.json({ error: error.message }, { status: 422 })
    throw error
  }
}
