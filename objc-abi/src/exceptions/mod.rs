//! `@try`, `@catch` and `@finally`.
