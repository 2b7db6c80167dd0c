import { sumBy } from 'es-toolkit';
import { getDocumentProxy } from 'unpdf';
import { invalidArgument } from '#kernel';
import type { ReadDocument } from '../document.js';
import { PDF_PAGES, tooLarge, tooMuchText } from '../limits.js';
import { markdownOf, paragraphsOf, withWholeWords, type Paragraph, type Run } from './pdf-layout.js';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

const LISTED_PAGES = 20;

/** `onMissing` hears of each character map or font that PDF.js wants from outside the file. It gets none. */
async function open(bytes: Uint8Array, onMissing: (kind: string) => void): Promise<Pdf> {
  class BinaryDataFactory {
    fetch({ kind }: { kind: string }): Promise<never> {
      onMissing(kind);
      return Promise.reject(new Error('Only the file itself is read'));
    }
  }
  try {
    // Left to itself, PDF.js passes over a damaged page in silence.
    return await getDocumentProxy(bytes, { stopAtErrors: true, useWorkerFetch: false, BinaryDataFactory });
  } catch (error) {
    if ((error as Error).name !== 'PasswordException') throw error;
    throw invalidArgument('The PDF is encrypted. Upload a copy that opens without a password.');
  }
}

async function runsOn(pdf: Pdf, pageNumber: number): Promise<Run[]> {
  const page = await pdf.getPage(pageNumber);
  const { items } = await page.getTextContent();
  page.cleanup();
  return items
    .filter((item) => 'str' in item)
    .map(({ str, transform, height, hasEOL }) => ({
      text: str.replace(/\p{Cc}/gu, ' ').toWellFormed(),
      y: transform[5] as number,
      size: height,
      endsLine: hasEOL,
    }));
}

/** A blank page and a scanned one look the same from here, so the uploader is told of both. */
function noticeOfEmpty(pages: Paragraph[][]): string | undefined {
  const empty = pages.flatMap((paragraphs, at) => (paragraphs.length === 0 ? at + 1 : []));
  if (empty.length === 0) return undefined;
  const more = empty.length > LISTED_PAGES ? ` and ${empty.length - LISTED_PAGES} more` : '';
  return (
    `No text was found on ${empty.length === 1 ? 'page' : 'pages'} ${empty.slice(0, LISTED_PAGES).join(', ')}${more}. ` +
    'If something was scanned there, run the PDF through OCR and upload the result as a revision.'
  );
}

export async function readPdf(bytes: Uint8Array, textBytes: number): Promise<ReadDocument> {
  const missing = new Set<string>();
  const pdf = await open(bytes, (kind) => missing.add(kind));
  if (pdf.numPages > PDF_PAGES)
    throw tooLarge(`The PDF has ${pdf.numPages} pages, which is over the limit of ${PDF_PAGES}`);

  const pages: Paragraph[][] = [];
  let bytesRead = 0;
  for (let number = 1; number <= pdf.numPages; number++) {
    const paragraphs = paragraphsOf(await runsOn(pdf, number));
    bytesRead += sumBy(paragraphs, ({ text }) => Buffer.byteLength(text));
    if (bytesRead > textBytes) throw tooMuchText(textBytes);
    pages.push(paragraphs);
  }
  // PDF.js leaves out, in silence, all text in a font whose character map it lacks.
  if (missing.has('cMapUrl'))
    throw invalidArgument(
      'The PDF has Chinese, Japanese or Korean text whose character map is not in the file. Upload its text instead.',
    );
  if (bytesRead === 0)
    throw invalidArgument(
      'The PDF holds no text, so it may be a scan. Run it through OCR, and upload the result.',
    );

  const { Title } = (await pdf.getMetadata()).info as { Title?: unknown };
  return {
    content: markdownOf(withWholeWords(pages.flat())),
    title: typeof Title === 'string' ? Title : undefined,
    notice: noticeOfEmpty(pages),
  };
}
