// This call changes its first argument, which a spread would not do.
function update(record, changes) {
  return Object.assign(record, changes);
}

module.exports = { update };
