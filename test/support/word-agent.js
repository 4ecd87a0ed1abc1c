/** Loads each skill whose description has a word of the query. */
export function wordAgent({ query, skills }) {
  return skills
    .filter(({ description }) => query.split(" ").some((word) => description.split(/\W+/).includes(word)))
    .map(({ name }) => name);
}
