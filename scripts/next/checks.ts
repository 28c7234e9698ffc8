// What the running example must do.

import assert from 'node:assert/strict'
import { chromium } from 'playwright-core'

const object = (op: object, tool: string) => [{ type: 'object_op', ops: [op], notes: `Parsed from ${tool}` }]

/** Replies, and their proposals without ids. */
const REPLIES: [string, object[]][] = [
  [
    '<search_assets><query><value>747</value></query><tags>jet plane</tags><limit>100</limit></search_assets>',
    [{ type: 'asset_op', search: { query: '747', tags: ['jet', 'plane'], limit: 50 } }],
  ],
  [
    '<rename_instance><newName>007</newName></rename_instance>',
    object({ op: 'rename_instance', path: 'game.Workspace.Buoy', newName: '007' }, 'rename_instance'),
  ],
  [
    '<delete_instance><path>game.Workspace.Old</pth></delete_instance>',
    object({ op: 'delete_instance', path: 'game.Workspace.Old' }, 'delete_instance'),
  ],
  [
    '{"name": "insert_asset", "arguments": {"assetId": "98765432101234"}}',
    [{ type: 'asset_op', insert: { assetId: 98765432101234 } }],
  ],
  ['<complete>Done.</complete>', [{ type: 'completion', summary: 'Done.' }]],
  ['<delete_instance><path>game.Workspace</path></delete_instance>', []],
  ['Which pier do you mean?', []],
]

const UNSAFE = [
  { reply: '<delete_instance><path>game.Workspace.Pier' },
  { reply: '<delete_instance><target>game.Workspace.Pier</target></delete_instance>' },
  { reply: '<set_properties><props>{"Anchored": tr</props></set_properties>' },
  { reply: '<insert_asset><assetId>5150</assetId>', finishReason: 'length' },
]

export async function checkRoute(url: string): Promise<void> {
  const post = (body: string) => fetch(`${url}/api/turn`, { method: 'POST', body })
  const turn = async (request: object) =>
    (await (await post(JSON.stringify(request))).json()) as { proposals: { id: string }[]; guidance?: string }

  for (const [reply, expected] of REPLIES) {
    const { proposals, guidance } = await turn({ reply })
    const withIds = expected.map((proposal, index) => ({ id: proposals[index]?.id, ...proposal }))
    assert.deepEqual({ reply, proposals, guidance }, { reply, proposals: withIds, guidance: undefined })
  }
  for (const request of UNSAFE) {
    const { proposals, guidance } = await turn(request)
    assert.deepEqual(proposals, [], request.reply)
    assert.ok(guidance, request.reply)
  }
  for (const body of ['not JSON', '{"reply": 7}']) assert.equal((await post(body)).status, 400)
}

const SCRIPT = '<script>alert(1)</script><img src=x onerror=alert(2)>'

export async function checkPage(url: string, executablePath: string, shot: (name: string) => string): Promise<void> {
  const browser = await chromium.launch({ executablePath })
  try {
    const page = await browser.newPage({ viewport: { width: 1180, height: 720 } })
    const surprises: string[] = []
    page.on('pageerror', (error) => surprises.push(error.message))
    page.on('dialog', (dialog) => {
      surprises.push(`a dialog: ${dialog.message()}`)
      void dialog.dismiss()
    })
    const section = (name: string) => page.getByRole('region', { name, exact: true })
    const textOf = async (name: string) => (await section(name).locator('pre').textContent()) ?? ''
    const press = async (button: string, verdict: string, name: string) => {
      await page.getByRole('button', { name: button, exact: true }).click()
      await page
        .getByRole('status')
        .filter({ hasText: new RegExp(`^${verdict}`) })
        .waitFor()
      await page.screenshot({ path: shot(name), fullPage: true })
    }
    await page.goto(url, { waitUntil: 'networkidle' })

    await press('Broken tags', 'Repaired', 'repaired')
    assert.match(await textOf('Calls'), /"newName": "007"/)
    assert.match(await textOf('Repaired reply'), /Buoy<\/path>[^]*007\s*<\/newName>/)
    assert.equal(await section('Issues').locator('li').count(), 2)
    assert.equal(await section('Issues').locator('mark[data-number]').count(), 2)

    await press('Cut off', 'Not safe', 'cut-off')
    assert.match(await textOf('Guidance'), /delete_instance/)
    assert.equal(await section('Proposals').count(), 0)

    await press('Script edit', 'Repaired', 'edit')
    assert.match(await textOf('Proposals'), /\+print\(\\"knots\\", speed\)/)

    // Between them, these two put the script in every section.
    const cut = `${SCRIPT}\n<complete>\n<summary>${SCRIPT}`
    const scripted = [
      { reply: cut, verdict: 'Not safe', name: 'script-cut', sections: ['Guidance'] },
      {
        reply: `${cut}</summary>`,
        verdict: 'Repaired',
        name: 'script',
        sections: ['Calls', 'Repaired reply', 'Proposals'],
      },
    ]
    for (const { reply, verdict, name, sections } of scripted) {
      await page.getByLabel('The model’s reply').fill(reply)
      await press('Read', verdict, name)
      assert.equal(await textOf('Issues'), reply)
      for (const each of sections) assert.match(await textOf(each), /onerror=alert\(2\)>/, each)
      assert.equal(await page.locator('main script, main img').count(), 0)
    }
    assert.deepEqual(surprises, [])
  } finally {
    await browser.close()
  }
}
