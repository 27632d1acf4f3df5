// What the API answers about settings and plans, as openapi.yaml describes it. Only the type checker reads this file.

/** Gives the text of a form's field by its name, or "" if it has none. */
type FieldValues = (name: string) => string;

interface ApprovalItem { label: string; text: string }
interface Approval { items: ApprovalItem[] | null }
interface PlanSummary { state: "none" | "proposed" | "accepted"; tasks: number; plan_only: boolean }
interface Overview { plan: PlanSummary }

interface Run {
  learnt: { task: string; run: string }[];
  estimate: { shards: number; tokens: number; cost_usd: number | null } | null;
}

interface Settings {
  model: string | null; planner_model: string | null; stronger_model: string | null;
  budget: string; agent_limits: string; limits: Record<string, string>; parallel: number;
  sandbox: string; sandbox_warning: string | null; network: string; approve: string;
  verify: string[]; verify_by_flag: boolean; plan?: string | null; version?: string;
}

interface PlanTask {
  id: string; kind?: string; title?: string; prompt?: string; run?: string; check?: string; model?: string; role?: string;
  needs?: string | string[]; scope?: string | string[]; read?: string | string[]; learn?: boolean; limits?: object;
  each?: { glob?: string | string[]; grep?: string; from?: string; order?: string };
  shards: number | null; files: number | null; uncounted: string | null;
  ran: { shards: number | null; yaml: string } | null;
  learnt: { run: string; shards: number; files_by_command: number; files_by_model: number } | null;
}

interface Plan {
  by: string; goal: string; guide: string; keep_changes: boolean; keep_green: boolean;
  setup: { run: string; when: string[] } | null; params: Record<string, string> | null;
  assumptions: string[]; copy: string[]; protect: string[]; allow: string[];
  needs_approval: ApprovalItem[]; warnings: string[]; tasks: PlanTask[];
  trial: { summary: string; advice: string | null; output: string }[]; trial_seen: boolean;
  totals: { files: number; shards: number; uncounted: number; need_model: number; may_need_model: number };
}

interface PlanAnswer extends PlanSummary { counting: boolean; settings: Settings; plan: Plan | null }
