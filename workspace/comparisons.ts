// What each file of a run is compared with under `--base`.
import { dirname, relative } from "node:path";
import type { ChangedFile } from "../core/analysis.js";
import { isUserError, UserError } from "../core/error.js";
import { memoize } from "../core/memo.js";
import { isInside, relativePosix } from "../core/path.js";
import type { Earlier } from "../engine/tree.js";
import { compareWithCommit } from "./base.js";
import { repositoryRootOf } from "./files.js";
import { isCommit, mergeBase, submoduleCommit } from "./git.js";
import { isInSkippedFolder } from "./walk.js";
import type { Workspace } from "./workspace.js";

/** Compares each repository with the base once. */
export class Comparisons {
  private readonly home: string | undefined;
  private readonly repositoryOf = memoize(repositoryRootOf);
  private readonly settled = new Map<string, Earlier | undefined>();

  /** Undefined for a repository inside the run's own that has no such commit. That one does not fail the run. */
  private readonly commitOf = memoize((repository: string): string | undefined => {
    const { home, base, workspace } = this;
    const isNested = home !== undefined && repository !== home && isInside(home, repository);
    const outer = isNested ? this.repositoryOf(dirname(repository)) : undefined;
    if (outer === undefined) return mergeBase(repository, base);
    const outerCommit = this.commitOf(outer);
    try {
      const recorded = outerCommit && submoduleCommit(outer, outerCommit, relativePosix(outer, repository));
      if (!recorded) return mergeBase(repository, base);
      if (isCommit(repository, recorded)) return recorded;
      throw new UserError(`It lacks the commit ${recorded} that the base records. Fetch the submodule in full.`);
    } catch (error) {
      if (!isUserError(error)) throw error;
      const name = relative(workspace.cwd, repository);
      workspace.notices.add(`The repository in "${name}" was not compared with the base. ${error.message}`);
      return undefined;
    }
  });

  private readonly compare = memoize((repository: string): Earlier | undefined =>
    this.workspace.stopwatch.time("git", () => {
      const commit = this.commitOf(repository);
      return commit === undefined ? undefined : compareWithCommit(repository, commit, this.workspace.disk);
    }),
  );

  constructor(
    private readonly base: string,
    private readonly workspace: Workspace,
  ) {
    this.home = repositoryRootOf(workspace.cwd);
  }

  private repositoryAt(folder: string): string {
    const repository = this.repositoryOf(folder);
    if (repository !== undefined) return repository;
    throw new UserError(`There is no base to compare with: ${folder} is not in a git repository.`);
  }

  /** Throws a `UserError` for a base that does not exist. */
  of(folder: string): Earlier | undefined {
    const repository = this.repositoryAt(folder);
    return this.settled.get(repository) ?? this.compare(repository);
  }

  /**
   * The files that the repositories of these folders have lost, unless an earlier call gave them. A file that moved
   * to where nothing lints it is lost too. `starts` are the folders that the run was given.
   */
  async goneFrom(folders: readonly string[], starts: readonly string[]): Promise<string[]> {
    const gone: string[] = [];
    for (const repository of new Set(folders.flatMap((folder) => this.repositoryOf(folder) ?? []))) {
      if (this.settled.has(repository)) continue;
      const earlier = this.compare(repository);
      const files: ChangedFile[] = [];
      for (const file of earlier?.files ?? []) {
        const { before, after } = file;
        const isLost = before && after && before !== after && (await this.isOutOfSight(after, repository, starts));
        files.push(isLost ? { before } : file);
        if (before && (isLost || !after)) gone.push(before);
      }
      this.settled.set(repository, earlier && { ...earlier, files });
    }
    return gone;
  }

  private async isOutOfSight(path: string, repository: string, starts: readonly string[]): Promise<boolean> {
    const isSkippedFrom = (folder: string): boolean =>
      !isInside(folder, path) || isInSkippedFolder(relativePosix(folder, path));
    if ([repository, ...starts].every(isSkippedFrom)) return true;
    // A bad configuration fails its own files when their turn comes.
    return (await this.workspace.configs.forFile(path).catch(() => undefined))?.isIgnored === true;
  }
}
