import type { MapperInput } from 'toolxml/orchestrator'

/** What the Studio plugin would send with each message. Studio names the open script without `game.`. */
export const studio = {
  context: {
    activeScript: { path: 'ServerScriptService.Ferry', text: 'local speed = 4\nprint(speed)\n' },
    selection: [{ path: 'game.Workspace.Buoy' }],
    scene: { nodes: [{ path: 'game.Workspace.Buoy' }, { path: 'game.Workspace.Pier' }] },
  },
} satisfies MapperInput
