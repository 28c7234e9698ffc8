import { z } from 'zod'
import { takeTurn, TurnRequest } from '../../../lib/turn'

// toolxml is a native addon, so it does not run on the Edge runtime.
export const runtime = 'nodejs'

export async function POST(request: Request): Promise<Response> {
  const body = TurnRequest.safeParse(await request.json().catch(() => undefined))
  if (!body.success) return Response.json({ error: z.prettifyError(body.error) }, { status: 400 })
  return Response.json(takeTurn(body.data))
}
