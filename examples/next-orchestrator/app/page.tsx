'use client'

import { useState } from 'react'
import type { Turn } from '../lib/turn'
import { Report } from './report'
import { samples } from './samples'

type Answer = { reply: string; turn: Turn } | { error: string }

export default function Page() {
  const [reply, setReply] = useState(samples['Broken tags'])
  const [finishReason, setFinishReason] = useState('stop')
  const [answer, setAnswer] = useState<Answer>()
  const [busy, setBusy] = useState(false)

  async function read(text: string) {
    setReply(text)
    setBusy(true)
    setAnswer(await post(text, finishReason))
    setBusy(false)
  }

  return (
    <main>
      <h1>From reply to proposals</h1>
      <p>Paste what a model wrote to the Roblox Studio orchestrator. In this scene the buoy is selected.</p>
      <fieldset disabled={busy}>
        <label htmlFor="reply">The model’s reply</label>
        <textarea id="reply" rows={8} spellCheck={false} value={reply} onChange={(e) => setReply(e.target.value)} />
        <div className="controls">
          <button className="primary" onClick={() => read(reply)}>
            Read
          </button>
          <label>
            Finish reason{' '}
            <select value={finishReason} onChange={(e) => setFinishReason(e.target.value)}>
              <option>stop</option>
              <option>length</option>
            </select>
          </label>
          <span className="samples">
            Try:
            {Object.entries(samples).map(([name, text]) => (
              <button key={name} onClick={() => read(text)}>
                {name}
              </button>
            ))}
          </span>
        </div>
      </fieldset>
      {answer && ('error' in answer ? <p role="alert">{answer.error}</p> : <Report {...answer} />)}
    </main>
  )
}

async function post(reply: string, finishReason: string): Promise<Answer> {
  try {
    const response = await fetch('/api/turn', {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ reply, finishReason }),
    })
    const body = await response.json()
    return response.ok ? { reply, turn: body } : { error: body.error }
  } catch (error) {
    return { error: `The server did not answer: ${error}` }
  }
}
