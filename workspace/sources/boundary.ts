// Which files a run may read and fix. A report quotes what was read, and a checkout can name any file on the machine
// in an include line or a link.
import { basename, dirname } from "node:path";
import { isHostFile, languageOf } from "../../core/language.js";
import { lazy, memoize } from "../../core/memo.js";
import { isInside } from "../../core/path.js";
import type { Tree } from "../../engine/tree.js";
import type { Roots } from "../config/roots.js";
import { repositoryRootOf } from "../git/root.js";
import type { TrackedFiles } from "../git/tracked.js";

/** What else shaders include, the headers of Metal's own library, and Lake's file. */
const OTHER_CODE =
  /\.(?:inc|inl|ipp|tpp|tcc|def|h\+\+|c|cc|cpp|cxx|m|mm|cu|cuh|cl|msl|mtl|mslh|metalinc|[gh]lsli?)$|^_*metal_\w+$|^lakefile\.toml$/i;

const OUTSIDE = "it lies outside the repository; name it as an argument, or its folder with -I";
const NO_CODE = "it is not named as code is, and git does not track it";

export class Boundary {
  private readonly named = new Set<string>();
  private readonly includeFolders = new Set<string>();
  /** Those outside the repository, as they were given. No checkout can have put a link there. */
  private readonly installedFolders = new Set<string>();

  private readonly ownRepository = lazy(() => repositoryRootOf(this.home));

  /** The user's own repository takes in those inside it. */
  private readonly repositoryOf = memoize((folder: string): string | undefined => {
    const top = this.ownRepository();
    return top !== undefined && isInside(top, folder) ? top : repositoryRootOf(folder);
  });

  constructor(
    private readonly home: string,
    private readonly roots: Roots,
    private readonly tracked: TrackedFiles,
    private readonly realPathOf: (path: string) => string,
  ) {}

  /** A file or folder that the user gave as an argument may be linted and fixed, wherever it lies. */
  name(path: string): void {
    this.named.add(this.realPathOf(path));
  }

  /** The files in a folder of includes may be read. */
  addIncludeFolder(folder: string): void {
    const real = this.realPathOf(folder);
    this.includeFolders.add(real);
    // Homebrew and Nix fill their include folders with links.
    if (!isInside(this.ownRepository() ?? this.home, real)) this.installedFolders.add(folder).add(real);
  }

  /**
   * Whether a path leads out of the repository around `from`, to a place that was not named. Where there is no
   * repository, only a link can lead out: of the project.
   */
  leadsOut(path: string, from: string = dirname(path)): boolean {
    const real = this.realPathOf(path);
    const repository = this.repositoryOf(from);
    if (repository === undefined && real === path) return false;
    if (isInside(this.realPathOf(repository ?? this.roots.ofFolder(from)), real)) return false;
    return !this.named.has(real) && ![...this.named].some((place) => isInside(place, real));
  }

  /** Why a file that exists may not be read for the project at `from`. */
  refusalOf(path: string, from?: string): string | undefined {
    const real = this.realPathOf(path);
    if (this.leadsOut(path, from) && !this.isIncludable(path)) return OUTSIDE;
    // Secrets lie inside a checkout too, as `.env` and `.git/config` do.
    // A host file is only searched, and no include leads to it. A link under another name would.
    const isHost = isHostFile(real) && (real === path || basename(real) === basename(path));
    const isCode = languageOf(real) || isHost || OTHER_CODE.test(basename(real));
    return isCode || this.tracked.has(real) ? undefined : NO_CODE;
  }

  private isIncludable(path: string): boolean {
    const isIn = (folders: ReadonlySet<string>, file: string): boolean =>
      [...folders].some((folder) => isInside(folder, file));
    if (isIn(this.includeFolders, this.realPathOf(path))) return true;
    // An include folder may lie around the repository, as `-I ..` does.
    return isIn(this.installedFolders, path) && !isInside(this.ownRepository() ?? this.home, path);
  }

  /** A tree as the project at `root` may see it. */
  confine(tree: Tree, root: string): Tree {
    return {
      read: (path) => {
        const file = tree.read(path);
        return file && this.refusalOf(path, root) === undefined ? file : undefined;
      },
      faultOf: (path) => (tree.read(path) ? this.refusalOf(path, root) : tree.faultOf?.(path)),
      digestOf: (path) => {
        const digest = tree.digestOf?.(path);
        return digest && this.refusalOf(path, root) === undefined ? digest : undefined;
      },
      list: (folder, kind) => tree.list(folder, kind),
    };
  }
}
