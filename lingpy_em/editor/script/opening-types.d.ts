// What `Opening.view` gives.

interface OpeningView {
  files: { name: string; needsLook: boolean }[];
  /** The position of the file whose grid is here. */
  shown: number;
  file: OpenedFile | null;
  result: OpenedWords | null;
  /** Why the work cannot begin. It is empty if it can. */
  obstacle: string;
  /** Whether a set may have words with any glosses. It is null where there is no choice. */
  across: boolean | null;
  areDictionaries: boolean;
  matches: GlossMatch[];
  inSeveral: { name: string; joined: boolean }[];
  works: string[];
}

interface OpenedFile {
  doubt: string;
  problem: string;
  sheets: string[];
  grid: SheetGrid | null;
}

interface SheetGrid {
  settings: {
    layout: string;
    forms: string;
    exclude_language: string[];
    sheet?: string;
    set_ids?: string;
    zero?: string;
    fill_down?: boolean;
    language_name?: string;
  };
  hasLayouts: boolean;
  languages: string[];
  /** Each with what it means. */
  columnRoles: Record<string, string>;
  rowRoles: string[];
  blocks: SheetBlock[];
  firstRow: number;
  lastRow: number;
}

interface SheetBlock {
  columns: SheetColumn[];
  /** Whether all its rows are here. */
  isWhole: boolean;
  rows: { number: number; role: string; of: string; cells: string[] }[];
}

interface SheetColumn {
  letter: string;
  header: string;
  role: string;
  of: string;
}

interface OpenedWords {
  counts: Record<string, number>;
  languages: {
    name: string;
    words: number;
    examples: [concept: string, form: string, segments: string[]][];
  }[];
  notes: string[];
}

interface GlossMatch {
  source: string;
  gloss: string;
  concept: string;
  how: string;
  near: string[];
}

/** Sends a change of the file that is shown. */
type SheetChange = (action: string, values?: Record<string, unknown>) => void;
