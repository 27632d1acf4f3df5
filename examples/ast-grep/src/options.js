const DEFAULTS = { retries: 3, verbose: false };

// Object.assign({}, a, b) in a comment is no call, so it stays.
function withDefaults(options) {
  return Object.assign({}, DEFAULTS, options);
}

module.exports = { withDefaults };
