import { isRecord, type JsonObject } from '@leafward/model';
import { Fault } from '../../fault.ts';
import { type Bytes, toText } from '../../go/bytes.ts';
import { spend } from '../../go/template/budget.ts';
import { YamlFault } from '../../go/template/yaml-events.ts';
import { readManifest } from '../../go/template/yaml-read.ts';

/** `line` is where it begins in the template's output. */
export type Document = Readonly<{ object: JsonObject; line: number }>;

const linesIn = (text: string) => text.split('\n').length - 1;

/** Reads a template's output as Kubernetes reads a stream of manifests. It throws `YamlFault`. */
export function readDocuments(output: Bytes): Document[] {
  const json = leadingJson(output);
  const firstLine = linesIn(output.slice(0, json.end)) + 1;
  const rest = output.slice(json.end);
  if (json.documents.length > 1 && rest.trim())
    throw new YamlFault(new Fault('a stream of JSON goes on with something else'), firstLine);
  return [...json.documents, ...yamlDocuments(rest, firstLine)];
}

/** JSON objects may follow each other with nothing in between. */
function leadingJson(output: Bytes): { documents: Document[]; end: number } {
  const documents: Document[] = [];
  let [end, depth, line] = [0, 0, 1];
  if (!/^\s{0,1023}\{/.test(output)) return { documents, end };
  for (const { 0: token, index } of output.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"?|[{}]/g)) {
    spend(1);
    if (token === '{') depth++;
    if (token !== '}' || --depth > 0) continue;
    const text = output.slice(end, index + 1);
    const value = parsedJson(text);
    if (value === undefined) break;
    documents.push(documentOf(value, line));
    [end, line] = [index + 1, line + linesIn(text)];
  }
  return { documents, end };
}

function parsedJson(text: Bytes): unknown {
  try {
    return JSON.parse(toText(text));
  } catch {
    return undefined;
  }
}

/** Any line that begins with three dashes parts two documents, even inside a quoted string. */
function yamlDocuments(stream: Bytes, firstLine: number): Document[] {
  const documents: Document[] = [];
  let line = firstLine;
  const ended = (stream.endsWith('\n') ? stream : `${stream}\n`).replaceAll('\r\n', '\n');
  for (const [index, text] of ended.split(/(?<=^|\n)(---[^\n]*\n)/).entries()) {
    spend(1);
    if (index % 2 && !/^---\s*(?:#|$)/.test(text))
      throw new YamlFault(new Fault('only a comment may follow "---": is a line break trimmed away?'), line);
    const value = index % 2 || /^[ \n]*$/.test(text) ? null : readAt(text, line);
    if (value !== null)
      documents.push(
        documentOf(value, line + linesIn(text.slice(0, Math.max(text.search(/^ *[^\s#]/m), 0)))),
      );
    line += linesIn(text);
  }
  return documents;
}

function readAt(text: Bytes, line: number): unknown {
  try {
    return readManifest(text);
  } catch (error) {
    throw error instanceof YamlFault ? new YamlFault(error.fault, line + error.line - 1) : error;
  }
}

function documentOf(object: unknown, line: number): Document {
  if (!isRecord(object)) throw new YamlFault(new Fault('a document must be a mapping'), line);
  return { object, line };
}
