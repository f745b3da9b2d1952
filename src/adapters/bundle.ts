/** What a built file knows of itself. */
export interface Bundle {
  path: string;
  version: string;
  /** The script of its DSH cards. */
  cards: string;
}
