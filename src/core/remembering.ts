/** Computes each key once. On reaching `most` keys it starts afresh, which bounds its memory. */
export function remembering<Key, Value>(compute: (key: Key) => Value, most = Infinity): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    if (!known.has(key)) {
      if (known.size >= most) known.clear();
      known.set(key, value);
    }
    return value;
  };
}
