// The types of the files that make decisions. The page does not hold this file.

/** As the page makes it. `cellsOf` names its words as a table of decisions does. */
interface Decision {
  kind: string;
  concept?: Concept;
  /** Its words; or else the names that stand in their place, such as languages. */
  rows?: Row[];
  names?: string[];
  /** What stands under TO: another word, or a text. */
  other?: Row;
  text?: string;
}

type DecisionCells = [
  kind: string,
  concept: string,
  words: string[],
  to: string,
  ...rest: string[],
];

interface Question {
  isMerger: boolean;
  /** The first row of each is the one that is asked about. In a split, the first group leaves. */
  groups: [number[], number[]];
  probability: Hundredths;
  /** For the first rows of each group, their cells in one alignment. */
  cells: [number[][], number[][]];
  /** Across meanings, what links the two glosses. */
  meaning: string;
}

/** How far the work has come. */
interface Progress {
  steps: number;
  /** The steps that Undo and Redo would concern. They are empty if there is none. */
  undo: DecisionCells[];
  redo: DecisionCells[];
  question: Question | null;
  skipped: number;
  /** The words that are expected to be badly placed. A saved report counts its questions. */
  doubt: number;
  firstDoubt: number;
}

type Move = "undo" | "redo" | "skip" | "unskip";

/** Where decisions go: to the editor's server, or into this browser. It throws to refuse one. */
interface Desk {
  isEditor: boolean;
  progress: Progress;
  decide(step: Decision[]): Promise<void>;
  move(name: Move): Promise<void>;
  /** All that hold, the earliest first. */
  decisions(): Promise<DecisionCells[]>;
  /** Whether the decisions are safe, for the bar at the top. */
  status(): Child;
}

/** What the editor adds to the views. */
interface Additions {
  word(row: Row): Promise<Child>;
  wordDetails(row: Row): Promise<Child>;
  reflexes(row: Row): Promise<Child>;
  concept(concept: Concept): Child;
  pattern(pattern: Pattern): Child;
  branch(clade: string): Promise<Child>;
  decisions(): Child;
}
