/** A value that is usually at hand, and only sometimes has to be fetched. */
export type Soon<Value> = Value | Promise<Value>;

/** As `then`, but a value that is at hand costs no promise. */
export function andThen<Value, Next>(soon: Soon<Value>, next: (value: Value) => Next): Soon<Next> {
  return soon instanceof Promise ? soon.then(next) : next(soon);
}
