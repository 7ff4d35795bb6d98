// Draws Markdown from the lexer's tokens. Nothing is ever parsed as HTML, and nothing is loaded.

import type { MarkedToken, Token, Tokens } from 'marked';
import { type ComponentChildren, h, type VNode } from 'preact';
import { clip } from '../parts/wording.js';
import { Copy } from './copy.js';

const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&nbsp;': '\u00a0' };

function Link({ href, children }: { href: string; children: ComponentChildren }): ComponentChildren {
  if (!/^https?:\/\//i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

function Table({ header, rows }: Tokens.Table): VNode {
  const style = ({ align }: Tokens.TableCell) => (align ? { textAlign: align } : undefined);
  return (
    <div class="table">
      <table>
        <thead>
          <tr>
            {header.map((cell) => (
              <th style={style(cell)}>{drawAll(cell.tokens)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells) => (
            <tr>
              {cells.map((cell) => (
                <td style={style(cell)}>{drawAll(cell.tokens)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function draw(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case 'space':
    case 'def':
      return null;
    case 'heading':
      // The page's own headings take the first three levels.
      return h(`h${Math.min(token.depth + 3, 6)}`, { dir: 'auto' }, drawAll(token.tokens));
    case 'paragraph':
      return <p dir="auto">{drawAll(token.tokens)}</p>;
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type, null, drawAll(token.tokens));
    case 'list': {
      const items = token.items.map((item) => <li dir="auto">{drawAll(item.tokens)}</li>);
      return token.ordered ? <ol start={token.start || undefined}>{items}</ol> : <ul>{items}</ul>;
    }
    case 'table':
      return <Table {...token} />;
    case 'code':
      return (
        <div class="code">
          <div class="heading">
            <span class="muted">{clip(token.lang ?? '', 40)}</span>
            <Copy text={token.text} what="code" />
          </div>
          <pre>{token.text}</pre>
        </div>
      );
    case 'codespan':
      return <code>{token.text}</code>;
    case 'link':
      return <Link href={token.href}>{drawAll(token.tokens)}</Link>;
    case 'image':
      return <Link href={token.href}>{`Image: ${token.text || clip(token.href, 80)}`}</Link>;
    case 'hr':
    case 'br':
      return h(token.type, null);
    case 'text':
      return token.tokens
        ? drawAll(token.tokens)
        : token.text.replace(/&\w+;/g, (entity) => ENTITIES[entity] ?? entity);
    case 'escape':
      // Around a formula, these are TeX's own.
      return '()'.includes(token.text) ? token.raw : token.text;
    case 'html':
      return token.block ? <p class="literal">{token.raw.trimEnd()}</p> : token.raw;
    default:
      return token.raw;
  }
}

export const drawAll = (tokens: Token[]): ComponentChildren[] => (tokens as MarkedToken[]).map(draw);
