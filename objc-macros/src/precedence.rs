//! Keeping `2 * $sum` a product.
//!
//! `macro_rules!` puts an invisible group around an `$expression`, which the compiler ignores once it has been through
//! a procedural macro. Parentheses take its place.

use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprParen, GenericArgument, Pat};

pub struct KeepPrecedence;

impl VisitMut for KeepPrecedence {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        visit_mut::visit_expr_mut(self, expression);
        if let Expr::Group(group) = expression
            && let operation @ (Expr::Assign(_)
            | Expr::Binary(_)
            | Expr::Cast(_)
            | Expr::Closure(_)
            | Expr::Range(_)
            | Expr::RawAddr(_)
            | Expr::Reference(_)
            | Expr::Struct(_)
            | Expr::Unary(_)) = &*group.expr
        {
            let expr = Box::new(operation.clone());
            *expression = Expr::Paren(ExprParen { attrs: group.attrs.clone(), paren_token: Default::default(), expr });
        }
    }

    // These hold literals such as `-1`, and allow no parentheses around them.
    fn visit_pat_mut(&mut self, _: &mut Pat) {}
    fn visit_generic_argument_mut(&mut self, _: &mut GenericArgument) {}
}
