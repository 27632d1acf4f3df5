// What the API answers about pull requests. Only the type checker reads this file.

interface Publication { remote: string | null; current: boolean; url: string | null; text: string | null }
interface PullRequestText { title: string; body: string }
interface HandoverJob { kind: "split" | "publish"; state: "running" | "finished" | "interrupted"; notices: string[]; problems: string[] }

interface Piece {
  branch: string; title: string; files: number; owners: string[]; needs: string[];
  verdict: "none" | "pending" | "changed" | "passed" | "failed"; known_failures: boolean; obstacle: string | null;
  failure: string | null; published: Publication;
}

interface Handover {
  ready: boolean; reason: string | null; moved: boolean; commit: string; gh: boolean; codeowners: boolean;
  remotes: { name: string; urls: string[] }[];
  published: Publication; pieces: Piece[]; pieces_stale: boolean; job: HandoverJob | null;
}
