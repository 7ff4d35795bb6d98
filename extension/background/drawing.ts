import type { Line } from '../../shared/line.js';
import type { PageSettings } from '../../shared/wire/provider/command-parts.js';
import { attachDebugger, detachDebugger, onDebuggerLost } from './draw-by-debugger.js';
import { sendFrames } from './draw-by-script.js';

/** Work in a tab comes in bursts, and the browser's bar about the debugger stays this long anyway. */
const LINGER_MS = 5000;
/** Each drawn tab renders its answer as it streams, and a crowd of them would starve the tabs that are sending. */
const MAX_LINGERING = 4;

/** What the provider asks of drawing. */
export interface Drawing {
  configure(how: PageSettings['draw']): void;
  /** The tabs that need frames now, each with the line to its page. */
  draw(tabs: Map<number, Line>): void;
  /** For a tab that gets no frames although the debugger has it, as one does that was frozen meanwhile. */
  useScript(tabId: number): void;
}

interface Drawn {
  line: Line;
  linger?: ReturnType<typeof setTimeout>;
  /** Set while the drawing script stands in for the debugger. */
  stopScript?: () => void;
}

/** Has tabtether's hidden tabs drawn while they work: through the debugger where it can, and else by the drawing script. */
export class TabDrawing implements Drawing {
  private how: PageSettings['draw'] = 'debugger';
  private readonly drawn = new Map<number, Drawn>();

  constructor() {
    onDebuggerLost((tabId) => this.useScript(tabId));
  }

  configure(how: PageSettings['draw']): void {
    this.how = how;
  }

  draw(tabs: Map<number, Line>): void {
    const idle = [...this.drawn].filter(([tabId]) => !tabs.has(tabId));
    for (const [tabId, drawn] of idle) drawn.linger ??= setTimeout(() => this.stop(tabId), LINGER_MS);
    for (const [tabId] of idle.slice(0, -MAX_LINGERING)) this.stop(tabId);
    for (const [tabId, line] of tabs) {
      const drawn = this.drawn.get(tabId);
      clearTimeout(drawn?.linger);
      // A new document may be in a new process, as after a discard, where the debugger's commands no longer hold.
      if (drawn?.line === line) drawn.linger = undefined;
      else void this.start(tabId, line);
    }
  }

  private async start(tabId: number, line: Line): Promise<void> {
    this.drawn.get(tabId)?.stopScript?.();
    this.drawn.set(tabId, { line });
    if (this.how === 'script' || !(await attachDebugger(tabId))) this.useScript(tabId);
  }

  useScript(tabId: number): void {
    const drawn = this.drawn.get(tabId);
    if (drawn) drawn.stopScript ??= sendFrames(tabId, drawn.line);
  }

  private stop(tabId: number): void {
    const drawn = this.drawn.get(tabId);
    this.drawn.delete(tabId);
    clearTimeout(drawn?.linger);
    drawn?.stopScript?.();
    void detachDebugger(tabId);
  }
}
