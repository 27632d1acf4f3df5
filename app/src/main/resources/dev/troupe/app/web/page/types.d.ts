// What the API answers, as openapi.yaml describes it. Only the type checker reads this file.

type Counts = Record<string, number>;
type Params = Record<string, string | number | null | undefined>;
type Child = VNode | string | number | null | undefined | false | Child[];

interface Usage { input_tokens: number; cached_tokens: number; output_tokens: number; cost_usd: number | null }
interface Spent { calls: number; usage: Usage }
interface Approval { id: string; agent: string; command: string; why: string }

interface TestCounts { passed: number; failed: number; skipped: number }
interface Tests { base: TestCounts; result: TestCounts; new_failures: string[]; known_failures: string[]; lost: string[] }

interface Run {
  run: string; status: string; branch: string | null; goal: string; started: string; base: string;
  reason: string | null; verified: boolean | null; summary: string; usage: Usage; approvals: Approval[];
  checks: { command: string; exit: number; passed: boolean; by: string }[];
  tests: Tests | null;
  citations: { path: string; line: number; valid: boolean; text: string | null }[];
  assumptions: string[];
  review: { summary: string; finished: boolean; findings: { path: string; line: number | null; text: string }[] } | null;
  warnings: string[];
  notices?: string[];
}

interface NextStep {
  kind: string; purpose: string; command: string;
  arguments: {
    id?: string; task?: string; retry?: boolean; limits?: Record<string, string>; allow?: string[];
    onto?: string; commits?: number; remote?: string; by?: string;
  };
}

interface Overview extends Run {
  next: NextStep[];
  mode: string; seq: number; millis: number; counts: Counts; kinds: Counts; models: (Spent & { model: string })[];
}

interface Agent extends Spent {
  id: string; parent: string | null; task: boolean; status: string; reason: string | null; waiting: boolean;
  prompt: string | null; command: string | null; doing: string; children: number; needs: string[]; shards: Counts;
  node: string | null; spans: [number, number][];
}

interface Agents { total: number; millis: number; agents: Agent[] }
interface Step extends Omit<Usage, "cost_usd"> { seq: number; message: number; reduced: string | null }
interface Call { name: string; arguments: Record<string, unknown>; malformed?: string }
interface Message { seq: number; role: string; label: string; text: string; calls?: Call[] }
interface Transcript { agent: Agent; report: string; total: number; steps: Step[]; messages: Message[] }
interface Line { seq: number; time: string; agent: string | null; kind: string; failed: boolean; text: string }
interface Lines { before: number | null; events: Line[] }
interface Change { path: string; change: string; from: string | null }
interface Note { text: string; time: string; files: string[]; stale: boolean }
interface Rows { columns: string[]; rows: (string | number | null)[][]; more: boolean; warnings: string[] }

/** Where the person is. All of it is in the address, so every view can be linked to and gone back to. */
interface Place { path: string; section: string; run: string; tab: string; params: Record<string, string> }
