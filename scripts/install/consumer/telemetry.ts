import { type TelemetryEvent, XmlCorrectionPipeline } from 'toolxml'
import { fileSink, subscribe } from 'toolxml/telemetry'

const sink = fileSink('events.jsonl')
subscribe((event: TelemetryEvent) => console.log(JSON.stringify(event.outcome)))
new XmlCorrectionPipeline({ telemetryEnabled: true }).correct('<read_file><path>a.ts</path></read_file>')
sink.close()
