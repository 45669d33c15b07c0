//! `method_closure!` and `hook_closure!`.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::visit_mut::VisitMut;
use syn::{Error, Expr, ExprClosure, Ident, Pat, ReturnType, Token, Type};

use crate::method::lifetimes::{borrows, is_static};
use crate::method::means_one_type;
use crate::precedence::KeepPrecedence;
use crate::send::parse_crate;
use crate::signature::WrittenSignature;
use crate::tokens::peel;

pub struct Closure {
    runtime: TokenTree,
    is_hook: bool,
    class: Type,
    signature: WrittenSignature,
    /// Without its types, which it gets from a bound that can also relate their lifetimes.
    untyped: ExprClosure,
}

fn take_type(parameter: &mut Pat) -> syn::Result<Type> {
    let Pat::Type(typed) = parameter.clone() else {
        return Err(Error::new_spanned(
            parameter,
            "write this parameter's type, which is part of the method's signature",
        ));
    };
    *parameter = *typed.pat;
    Ok(*typed.ty)
}

/// A body in braces is not parsed: the compiler is the one to report it half-typed, and an editor to complete it.
fn read_closure(input: ParseStream<'_>) -> syn::Result<ExprClosure> {
    let mut tokens: Vec<_> = input.parse::<TokenStream>()?.into_iter().collect();
    tokens.pop_if(|last| matches!(last, TokenTree::Punct(punct) if punct.as_char() == ','));
    if let [head @ .., TokenTree::Group(body)] = &tokens[..]
        && body.delimiter() == Delimiter::Brace
        && let Ok(mut closure) = syn::parse2::<ExprClosure>(quote!(#(#head)* {}))
        && matches!(&*closure.body, Expr::Block(block) if block.label.is_none())
    {
        *closure.body = Expr::Verbatim(body.to_token_stream());
        return Ok(closure);
    }
    let mut closure = syn::parse2(tokens.into_iter().collect())?;
    KeepPrecedence.visit_expr_closure_mut(&mut closure);
    Ok(closure)
}

impl Parse for Closure {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (runtime, is_hook) = (parse_crate(input)?, input.parse::<Ident>()? == "hook");
        input.parse::<Token![,]>()?;
        let example = if is_hook { "|this: &Dog, original, bone: Bone|" } else { "|this: &Dog, bone: Bone|" };
        let expected = |span| Error::new(span, format!("expected a closure that starts as `{example}` does"));
        let start = input.span();
        let mut closure =
            if input.peek(Ident) || input.is_empty() { Err(expected(start)) } else { read_closure(input) }?;
        if closure.inputs.len() <= is_hook.into() || closure.asyncness.is_some() {
            return Err(expected(start));
        }

        let receiver = take_type(&mut closure.inputs[0])?;
        let (name, class) = match peel(&receiver) {
            Type::Reference(this)
                if this.mutability.is_none()
                    && !this.lifetime.as_ref().is_some_and(is_static)
                    && means_one_type(&this.elem) =>
            {
                (this.lifetime.as_ref(), (*this.elem).clone())
            }
            _ => {
                return Err(Error::new_spanned(
                    receiver,
                    "the receiver is a plain reference, such as `&Dog` or `&Class`",
                ));
            }
        };
        let arguments =
            closure.inputs.iter_mut().skip(1 + usize::from(is_hook)).map(take_type).collect::<syn::Result<_>>()?;
        let (binder, output) = (closure.lifetimes.take(), std::mem::replace(&mut closure.output, ReturnType::Default));
        let has_names = binder.is_some();
        let signature = WrittenSignature::new(binder, name, arguments, &output)?;
        let types = signature.types(TokenStream::new());
        // No type that can be written there says what the original borrows from.
        if is_hook
            && matches!(closure.inputs[1], Pat::Type(_))
            && (has_names || !borrows(types.result, types.signature).is_empty())
        {
            take_type(&mut closure.inputs[1])?;
        }
        Ok(Self { runtime, is_hook, class, signature, untyped: closure })
    }
}

impl Closure {
    /// The user's code stays outside the `unsafe` block, which rests on the bound of `__typed`.
    pub fn emit(self) -> TokenStream {
        let Self { runtime, is_hook, class, signature, untyped } = self;
        let private = quote!(#runtime::__private);
        let types = signature.types(private.clone());
        let (arguments, carriage, (binder, receiver, result)) =
            (&types.arguments, types.describe(), types.for_any_lifetimes());
        let original = is_hook.then(|| quote!(, &dyn ::core::ops::Fn(#(#arguments),*) -> #result));
        let (erased, erased_result): (Vec<_>, _) =
            (arguments.iter().map(|ty| types.erased(ty)).collect(), types.erased(types.result));
        let all_types = quote!(__Carriage, &'static #class, (#(#erased,)*), #erased_result);

        let local = |name: &str| Ident::new(name, Span::mixed_site());
        let (closure, this, under) = (local("closure"), local("this"), local("original"));
        let values: Vec<_> = (0..arguments.len()).map(|index| local(&format!("argument{index}"))).collect();
        let finish = if is_hook {
            let call = quote!(&|#(#values),*| #under.call::<__Carriage, _, _>((#(#values,)*)));
            quote!(#private::hook_closure::<#all_types, _>(move |#this, #under, (#(#values,)*)| #closure(#this, #call #(, #values)*)))
        } else {
            quote!(#private::method_closure::<#all_types>(#closure))
        };
        quote!({
            type __Carriage = #carriage;
            fn __typed<__F: #binder ::core::ops::Fn(&#receiver #class #original #(, #arguments)*) -> #result>(closure: __F) -> __F {
                closure
            }
            let #closure = __typed(#untyped);
            unsafe { #finish }
        })
    }
}
