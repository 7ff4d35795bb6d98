// An X display with a window manager, so that a browser's window can be covered, minimised and clicked.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { until } from './rig.js';

export async function startDesktop(homeDir) {
  const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1000x700x24', '-nolisten', 'tcp', '-noreset']);
  const display = `:${String((await once(server.stdout, 'data'))[0]).trim()}`;
  const env = { ...process.env, DISPLAY: display, HOME: homeDir };
  const started = [server, spawn('openbox', [], { env, stdio: 'ignore' })];
  /** Gives nothing while what it is asked about is not there yet. */
  function xdotool(...words) {
    try {
      return execFileSync('xdotool', words.map(String), { env, encoding: 'utf8', stdio: 'pipe' }).trim();
    } catch {
      return '';
    }
  }
  await until(() => xdotool('get_num_desktops'), 'the window manager');

  return {
    display,
    xdotool,
    /** The window that has the keyboard. */
    activeWindow: () => xdotool('getactivewindow'),
    /** Opens another program's window over the whole screen, and gives its id. */
    async cover() {
      const before = this.activeWindow();
      started.push(spawn('xmessage', ['-geometry', '1000x700+0+0', 'Covered'], { env, stdio: 'ignore' }));
      return until(() => this.activeWindow() !== before && this.activeWindow(), 'the covering window');
    },
    close() {
      for (const child of started.reverse()) child.kill();
    },
  };
}
