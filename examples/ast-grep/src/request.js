const { withDefaults } = require("./options.js");

function request(url, options) {
  return Object.assign(
    {},
    withDefaults(options),
    describe(url, "GET")
  );
}

function describe(url, method) {
  return { url, method };
}

module.exports = { request };
