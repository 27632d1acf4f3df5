const assert = require("node:assert");
const test = require("node:test");
const { request } = require("../src/request.js");
const { update } = require("../src/store.js");

test("options override the defaults", () => {
  assert.deepStrictEqual(request("/a", { retries: 1 }), { retries: 1, verbose: false, url: "/a", method: "GET" });
});

test("update changes the record in place", () => {
  const record = { paid: false };
  update(record, { paid: true });
  assert.strictEqual(record.paid, true);
});
