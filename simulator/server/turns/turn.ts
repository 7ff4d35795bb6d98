import type { Source } from '../../wire.js';
import {
  addDaggerCitation,
  addProduct,
  addProducts,
  addToolLimit,
  addUnknownBlock,
  addUnknownMessage,
  type Product,
} from '../content/blocks.js';
import { createDocument, type DocumentPlan, type DocumentUpdate, updateDocument } from '../content/canvas.js';
import { type ApprovalPlan, askApproval, askChoice } from '../content/decisions.js';
import { addImages, endImageTurn, LateImages } from '../content/images.js';
import { Research, type ResearchPlan } from '../content/research.js';
import { linkFile } from '../content/stored-files.js';
import type { UserMessage } from '../records.js';
import { TextTurn } from './text-turn.js';

export type { TurnPlan } from './text-turn.js';

/** Returns the whole answer, or nothing if it drives `turn` itself. */
export type Responder = (message: UserMessage, turn: Turn) => unknown;

/** A test's handle on one turn, with the steps for all that is more than text. */
export class Turn extends TextTurn {
  /** Starts Deep Research and ends the turn. The handle decides what later loads show. */
  deepResearch(plan: ResearchPlan = {}): Research {
    const research = new Research(plan);
    this.step((generation) => research.start(generation));
    this.finish(plan.acknowledgement ?? 'The research has started. The report will follow.');
    return research;
  }

  /** Ends the stream at a card. Gives the turn that goes on once a person has allowed or denied. */
  askApproval(plan: ApprovalPlan = {}): Turn {
    const continuation = new Turn();
    this.step((generation) => askApproval(generation, plan, continuation));
    return continuation;
  }

  /** Like `offerChoice`, but the answer that a person prefers becomes the reply. */
  askChoice(first: string, second: string): this {
    return this.step((generation) => askChoice(generation, [first, second]));
  }

  showImages(...images: Buffer[]): this {
    return this.step((generation) => addImages(generation, images));
  }

  /** Ends as an image turn does, with a recap and a hidden empty message. */
  finishWithImages(...images: Buffer[]): this {
    return this.showImages(...images).step(endImageTurn);
  }

  /** Ends the stream at a placeholder. The handle sends the images later, over the socket. */
  finishBeforeImages(): LateImages {
    const images = new LateImages();
    this.step((generation) => images.start(generation));
    return images;
  }

  /** Links to a file that can be downloaded. */
  attach(name: string, bytes: Buffer | string, { label = `Download ${name}`, card = false } = {}): this {
    return this.answer((writer, generation) =>
      linkFile(writer, generation, { name, bytes: Buffer.from(bytes), label, card }),
    );
  }

  createDocument(plan: DocumentPlan): this {
    return this.step((generation) => createDocument(generation, plan));
  }

  /** Edits the conversation's latest document. */
  updateDocument(updates: DocumentUpdate[], { fails = false } = {}): this {
    return this.step((generation) => updateDocument(generation, updates, fails));
  }

  #block(text: string): this {
    return this.answer((writer) => writer.addMetadata({ simulator_blocks: true })).write(`\n\n${text}\n\n`);
  }

  writingBlock(text: string, attributes: Record<string, string> = {}): this {
    const pairs = Object.entries({ variant: 'document', id: '52718', ...attributes });
    return this.#block(`:::writing{${pairs.map(([name, value]) => `${name}="${value}"`).join(' ')}}\n${text}\n:::`);
  }

  /** A Mermaid fence, which Shell draws without its source. */
  diagram(source: string): this {
    return this.#block(`\`\`\`mermaid\n${source}\n\`\`\``);
  }

  products(...products: Product[]): this {
    return this.answer((writer) => addProducts(writer, products));
  }

  /** A product's name inside a sentence. */
  product(name: string): this {
    return this.answer((writer) => addProduct(writer, name));
  }

  daggerCite(source: Source, { lines = false } = {}): this {
    return this.answer((writer) => addDaggerCitation(writer, source, lines));
  }

  /** The tool says that it is at its limit. The answer that follows is an ordinary one. */
  toolLimit(tool = 'image_gen'): this {
    return this.step((generation) => addToolLimit(generation, tool));
  }

  /** A visible message whose `content_type` is `kind`. */
  unknownMessage(kind: string, { role = 'assistant' as 'assistant' | 'tool' } = {}): this {
    return this.step((generation) => addUnknownMessage(generation, kind, role));
  }

  /** A marker in the answer whose kind, and whose reference's type, is `kind`. */
  unknownBlock(kind: string, { alt = '' } = {}): this {
    return this.answer((writer) => addUnknownBlock(writer, kind, alt));
  }
}
