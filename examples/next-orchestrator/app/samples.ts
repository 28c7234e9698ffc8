export const samples = {
  'Loose spelling': `Let me find one.
<search_assets>
  <query><value>rowing boat</value></query>
  <tags>wood small</tags>
  <limit>100</limit>
</search_assets>`,
  'Broken tags': `I will rename the buoy.
<rename_instance>
  <path>game.Workspace.Buoy</pth>
  <newName>007
</rename_instance>`,
  'Cut off': `That plank has to go.
<delete_instance>
  <path>game.Workspace.Pier`,
  'Script edit': `<apply_edit>
  <edits>[{"start":{"line":1,"character":0},"end":{"line":1,"character":12},"text":"print("knots", speed)"}]</edits>
</apply_edit>`,
}
