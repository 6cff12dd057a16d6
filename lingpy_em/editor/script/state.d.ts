// The types of the editor's own files. editor/requests.py gives these.

interface SessionState {
  stage: "opening" | "working" | "ready" | "failed";
  edition: number;
  progress: [activity: string, share: number] | null;
  problem: string;
  notices: string[];
  folder: string;
}

/** That of a session that is ready. */
interface DeskState extends SessionState, Progress {
  version: number;
  /** Those that have changed since the version that the page has named; and all steering. */
  words?: Words;
  steered?: Steered;
  isSaved: boolean;
  unsaved: string;
  changedOutside: boolean;
  /** The versions from which the counts and the history are; and whether they are up to date. */
  counted: number;
  reconstructed: number;
  isCounted: boolean;
  isReconstructed: boolean;
}

/** What the linguist has said of the history. */
interface Steered {
  /** By set. */
  protoforms: Record<number, string | undefined>;
  tree: DecisionCells[];
}

interface Change {
  text: string;
  /** The linguist's own has none. */
  probability: Hundredths | null;
  examples: ChangeCase[];
  exceptions: ChangeCase[];
}

type ChangeCase = [set: number, before: string, after: string, reflex: string, node: string];
type DerivedForm = [form: string, clade: string, change: string];

interface Parts {
  steered: Steered;
  decisions: DecisionCells[];
  exports: [kind: string, title: string, file: string][];
  /** By the name of the branch. */
  changes: Record<string, Change[] | undefined>;
  /** The sets without a proto-form of the linguist's, the most instructive first. */
  unreconstructed: number[];
  [languages: `pair-${number}-${number}`]: PairTable | [];
  /** By row: its word's segments, its alignment's hidden cells, and whether we have cut the word. */
  [concept: `forms-${number}`]: Record<
    number,
    [form: string, hidden: [number, string][], isCut: boolean]
  >;
  [rowAndLanguage: `reflex-${number}-${number}`]: {
    predicted: string;
    /** It is empty if the prediction is not by the laws. */
    protoform: string;
    matches: [match: Hundredths, Candidate][];
  };
  /** By row. */
  [concept: `derivations-${number}`]: Record<
    number,
    [forms: DerivedForm[], astray: string] | undefined
  >;
}
