// What the API answers about failures, waits and output. Only the type checker reads this file.

interface ProviderWait { agents: number; model: string; error: string; since: string }
interface CommandFailure { heading: string; command: string | null; line: string | null; output: string; log: string | null }

interface TaskFailure {
  task: string; status: string; reason: string; names: string[]; files: string | null; command: CommandFailure | null;
  changed_files: number; report: string | null; report_label: string; advice: string | null;
}

interface VerifyFailure {
  commands: CommandFailure[]; messages: Record<string, string>; report_label: string;
  repairs: { task: string; status: string; changed_files: number; report: string }[];
}

interface Failures { verify: VerifyFailure | null; total: number; tasks: TaskFailure[] }
interface Output { task: string | null; page: number; pages: number; running: boolean; text: string }

interface Overview {
  duties: string[];
  names: string[]; provider_wait: ProviderWait | null; commands: { task: string | null; purpose: string; command: string }[];
}

interface Agent { provider_wait: ProviderWait | null }
interface Transcript { offset: number; failure: TaskFailure | null }
