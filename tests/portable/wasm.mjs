// Runs the WebAssembly build of labels.c, whose path is the argument.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), {
  env: {
    puts(address) {
      const bytes = Buffer.from(instance.exports.memory.buffer, address);
      console.log(bytes.toString("utf8", 0, bytes.indexOf(0)));
    },
  },
});
process.exitCode = instance.exports.main();
