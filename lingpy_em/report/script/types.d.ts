// The types that the files of the script share. The page does not hold this file.
// Languages, concepts, sets, rows and segments are given by their numbers.

/** A probability, as a whole number from 0 to 100. */
type Hundredths = number;
/** Another set with its probability, or nothing. */
type Alternative = [set: number, probability: Hundredths] | [];
type Witness = [row: number, probability: Hundredths];

// What `load` makes of the parts.

/** A word or a morpheme in its set, as Python gives it. */
interface RowFields {
  language: number;
  concept: number;
  set: number;
  /** Its segments in the alignment of its set. */
  cells: number[];
  /** The cells that are no evidence of a correspondence. It is null if none is any. */
  ignored: number[] | null;
  word: string;
  /** The form as it was typed, if that differs. */
  typed: string;
  note: string;
  /** Whether its gaps are the linguist's. */
  isAligned: boolean;
  /** The morphemes of a compound. One that is unjudged has no row. */
  pieces: [text: string, row: number | null][];
  confidence: Hundredths | null;
  origin: "guess" | "withheld" | "known" | "checked" | "changed";
  remark: "" | "loan" | "withheld" | "prediction";
  next: Alternative;
  /** Its further sets. */
  also: number[];
}

interface Row extends Omit<RowFields, "concept" | "set"> {
  number: number;
  concept: Concept;
  set: CognateSet;
  /** Its forms for the search, once they are worked out. */
  folded: Folded | null;
}

interface Folded {
  strict: string;
  loose: string;
}

interface CognateSet {
  number: number;
  label: string;
  merger: Alternative;
  /** It may have none. */
  rows: Row[];
  /** The rows that stand in another set, and are in this one too. */
  guests: Row[];
}

interface Concept {
  number: number;
  name: string;
  rows: Row[];
  /** Whether the reader of a saved report has changed its sets, which its evidence is not about. */
  isRegrouped?: boolean;
}

// The parts that report/content.py packs.

interface Parts {
  core: Core;
  words: Words;
  /** Those of a saved report, the most useful first. */
  questions: Question[];
  /** For two languages: their concepts with cognates, and all their common concepts. */
  sharing: { cognate: number[][]; common: number[][] };
  /** By row. */
  experts: Record<number, [label: string, cells: number[], differs: boolean] | undefined>;
  /** For each tree its clades, each before its children. */
  trees: Clade[][];
  /** By set. */
  protoforms: Record<number, Protoform[] | undefined>;
  patterns: Pattern[];
  /** By the first of `conceptsInPart` concepts. */
  [concept: `concept-${number}`]: ConceptEvidence;
  /** By each later language. */
  [language: `pairs-${number}`]: Record<number, PairTable | [] | undefined>;
  [language: `sounds-${number}`]: SoundUse[];
  [language: `laws-${number}`]: Law[];
}

/** All rows, or those that a decision has changed. */
interface Words {
  /** Of the whole list. */
  size: number;
  /** Those of the rows here. It is null if all are here. */
  numbers: number[] | null;
  rows: { [Field in keyof RowFields]: RowFields[Field][] };
  sets: [number: number, label: string, merger: Alternative][];
  segments: [shown: string, countedAs: string, soundClass: string, asWritten: string][];
}

interface Core {
  /** It tells one saved report from another. */
  id: string;
  headline: string;
  languages: string[];
  concepts: string[];
  groups: number[][];
  classes: string[];
  partial: boolean;
  /** Whether a set may have words with any glosses. Each gloss is then a "concept". */
  across: boolean;
  /** Whether so few glosses are shared that `sharing` counts sets, and not concepts. */
  areDictionaries: boolean;
  /** Across meanings, the rows of each entry that has several senses. */
  senses: number[][];
  conceptsInPart: number;
  doubtful: Hundredths;
  likely: Hundredths;
  notes: string[];
  steps: [name: string, sets: number, confidence: number, scores: number[] | null][];
  experts: {
    judged: number[];
    /** The largest difference first. */
    differing: [concept: number, words: number][];
    words: number;
  } | null;
  history: { known: boolean; daughters: number[]; remark: string };
}

interface ConceptEvidence {
  rows: Record<number, RowEvidence | undefined>;
  /** By the numbers of two sets, the lower first, with a space between. */
  mergers: Record<string, MergerPair[] | undefined>;
}

type MergerPair = [row: number, other: number, probability: Hundredths, aligned: number[][]];

type Candidate = [row: number, probability: Hundredths, aligned: number[][], meaning: string];

interface RowEvidence {
  /** Its mean probability with the words of its set. */
  own?: [Hundredths];
  for?: Witness[];
  weak?: Witness[];
  rivals?: Witness[];
  /** Across meanings, in place of the rivals. */
  candidates?: Candidate[];
  /** Its cells and those of its first rival. */
  aligned?: number[][];
  doubt?: Doubt;
  irregular?: [pattern: number, has: string, usual: string, agreeing: number, total: number][];
  /** Rows of other families, which it may have passed to or from. */
  passed?: number[];
  loan?: [probability: Hundredths, language: string, word: string, reason: string];
}

interface Doubt {
  /** The words of its set that it was compared with. */
  mates: number;
  /** The sums of its probabilities in its set, and in the others. */
  inside: Hundredths;
  outside: Hundredths;
  weakest?: Witness;
  nearest?: Witness;
}

type PairTable = [first: string[], second: string[], counts: number[], strengths: Hundredths[]];

interface Correspondence {
  sounds: string[];
  count: number;
  strength: Hundredths;
}

type SoundUse = [sound: string, count: number, soundClass: string];
type Instance = [row: number, protoform: string, reflex: string];

/** The linguist's own has no probability. */
type Protoform = [
  text: string,
  probability: Hundredths | null,
  node: string,
  languages: number,
  others: [text: string, probability: Hundredths | null][],
];

interface Law {
  text: string;
  change: number;
  given: boolean;
  branch: string;
  examples: Instance[];
  exceptions: Instance[];
}

interface Pattern {
  number: number;
  proto: string;
  given: boolean;
  environment: string;
  count: number;
  reflexes: [sound: string, languages: number[]][];
  /** The languages whose reflex rests on one word. */
  once: number[];
  sites: [set: number, column: number][];
  exceptions: Instance[];
}

interface Clade {
  name: string;
  /** Whether that name is the linguist's. */
  isNamed: boolean;
  language: number | null;
  children: number[];
  length: number | null;
  support: number | null;
  innovations: Innovation[];
}

interface Innovation {
  kind: "sound change" | "new word";
  text: string;
  weakness: string[];
  sets: number[];
}

// The page.

/** What is false, empty or 0 is left out. */
type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | null | undefined>;
/** Of the present address. */
type Values = Record<string, string | undefined>;
/** For a new address. An empty one is left out. */
type NewValues = Record<string, string | number | undefined>;
type Shown = [title: string, ...content: Child[]];
type View = (values: Values) => Promise<Shown>;
/** A text, or a value with its text. */
type MenuOption = string | [value: string | number, text: string];

interface Paging<Item> {
  /** So many items are added at a time. */
  size: number;
  show: (item: Item) => Element;
  /** Puts the first items into their table or list. */
  frame: (nodes: Element[]) => Element;
  /** At least so many are shown from the start. */
  first?: number;
}

/** Where the reader is within a view. */
interface Position {
  top: number;
  /** Of each box that scrolls within itself, outside the panel and within it. */
  boxes: number[][];
  panel: number[][];
  /** By the name of a list, how many items it shows. */
  opened: Record<string, number>;
  focus: Focus | null;
}

/** It finds an element again in a view that was made anew. */
interface Focus {
  mark: string;
  /** Among the elements with that mark. */
  index: number;
  caret: number | null;
  /** In the map, the row and the column of the cursor. */
  cell: string | null;
}
