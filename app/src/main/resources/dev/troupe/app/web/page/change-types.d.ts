// What the API answers about a run's changes. Only the type checker reads this file.

interface Author { task: string | null; by: string | null }
interface ChangedFile extends Change { authors: Author[]; author_count: number }
interface ChangedFiles { total: number; on_branch: boolean | null; current: boolean; tasks: string[]; files: ChangedFile[] }
interface FilePatch extends ChangedFile {
  patch: string; cut: boolean; added: number; deleted: number; index: number | null; previous: string | null; next: string | null;
}
interface ChangePattern {
  id: string; kind: string; count: number; before: string; after: string; file_count: number; files: string[];
  unusual?: { path: string; before: string; after: string }[]; more_unusual?: number;
}
interface Unlanded { total: number; work: { task: string; status: string; reason: string | null; undone: number | null }[] }
interface Finding { path: string; line: number | null; text: string }
interface SourceLines { commit: string; total: number; lines: string[] }
