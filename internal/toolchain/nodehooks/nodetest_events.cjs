// Listens to the events of node:test. An added reporter would clash with the project's, since Node wants
// a destination for every reporter or for none.
"use strict";
const { Readable } = require("node:stream");

module.exports = function listen(hear) {
  const inherited = Object.getPrototypeOf(Readable.prototype);
  let main;
  Object.defineProperty(Readable.prototype, "emit", {
    configurable: true,
    writable: true,
    value(type, ...args) {
      if (typeof type === "string" && type.startsWith("test:") && this.constructor.name === "TestsStream") {
        // Any later stream belongs to a run that a test started.
        main ??= this;
        if (this === main) hear(type, args[0]);
      }
      return inherited.emit.call(this, type, ...args);
    },
  });
};
