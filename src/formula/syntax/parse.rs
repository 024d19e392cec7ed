//! From text to [`Tree`].

use std::sync::Arc;

use formualizer_parse::parser::ReferenceType;
use formualizer_parse::{
    ASTNode, ASTNodeType, BinaryOperator, ExcelErrorKind, LiteralValue, Parser, ParserLimits, UnaryOperator,
};

use super::tree::{Comparison, Lambda, Line, Operator, Reference, Tree};
use super::{respell, structured};
use crate::formula::fault::{DEEPEST_NESTING, FaultKind};
use crate::formula::functions;
use crate::workbook::{CellId, ErrorKind, MAX_COLUMNS, MAX_ROWS, Value, Workbook, Wrapper};

/// Excel's longest formula has 8,192 characters, so at most half as many terms in a row.
const TALLEST_TREE: usize = 4200;
/// The parser needs a few kilobytes of stack per term, so longer formulas get a thread with room for that.
const LONGEST_ON_ANY_STACK: usize = 200;
const LARGE_STACK: usize = 48 << 20;

/// Parses a formula written for the cell `anchor`.
pub fn parse(text: &str, anchor: CellId, workbook: &Workbook) -> Result<Tree, FaultKind> {
    let wrapper = Wrapper::parse(text);
    let text = wrapper.as_ref().map_or(text, |wrapper| &wrapper.formula);
    let reader = Reader { anchor, workbook, is_wrapped: wrapper.is_some() };
    if text.len() <= LONGEST_ON_ANY_STACK {
        return reader.parse(text);
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(LARGE_STACK).spawn_scoped(scope, || reader.parse(text));
        thread.ok().and_then(|thread| thread.join().ok()).unwrap_or(Err(FaultKind::TooLarge))
    })
}

fn nesting(text: &str) -> usize {
    let (mut depth, mut deepest, mut quote) = (0usize, 0, None);
    for byte in text.bytes() {
        match (quote, byte) {
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'(') => depth += 1,
            (None, b')') => depth = depth.saturating_sub(1),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

struct Reader<'a> {
    anchor: CellId,
    workbook: &'a Workbook,
    /// Whether the text is in the words of Sheets, which has its own FILTER and SORT.
    is_wrapped: bool,
}

impl Reader<'_> {
    fn parse(&self, text: &str) -> Result<Tree, FaultKind> {
        if nesting(text) > DEEPEST_NESTING {
            return Err(FaultKind::TooDeep);
        }
        let limits = ParserLimits::default().with_ast_height(TALLEST_TREE).with_pratt_frames(4 * DEEPEST_NESTING);
        let text = respell::for_the_parser(text.trim(), self.workbook.from_sheets);
        match Parser::builder().limits(limits).parse(format!("={}", text.strip_prefix('=').unwrap_or(&text))) {
            Ok(node) => self.tree(&node, 0),
            Err(error) if error.message.contains("limit exceeded") => Err(FaultKind::TooDeep),
            Err(error) => Err(FaultKind::Syntax(match error.position {
                Some(_) if error.message.contains("Token") => "something is missing or out of place".into(),
                _ => error.message.to_lowercase().into(),
            })),
        }
    }

    fn tree(&self, node: &ASTNode, depth: usize) -> Result<Tree, FaultKind> {
        // A level of brackets can hold a call, a comparison and a sum of products.
        if depth > 4 * DEEPEST_NESTING {
            return Err(FaultKind::TooDeep);
        }
        let inner = |node| self.tree(node, depth + 1);
        Ok(match &node.node_type {
            ASTNodeType::Omitted => Tree::Omitted,
            ASTNodeType::Literal(literal) if value(literal) == ErrorKind::Ref.into() => {
                Tree::Broken(FaultKind::Missing("cells that were deleted (#REF!)".into()), ErrorKind::Ref)
            }
            ASTNodeType::Literal(literal) => Tree::Literal(value(literal)),
            ASTNodeType::Reference { reference, .. } => self.reference(reference),
            ASTNodeType::UnaryOp { op, expr } => match op {
                UnaryOperator::Plus => inner(expr)?,
                UnaryOperator::Minus => Tree::Negate(inner(expr)?.into()),
                UnaryOperator::Percent => {
                    Tree::Chain(inner(expr)?.into(), vec![(Operator::Divide, Tree::Literal(100.0.into()))])
                }
                UnaryOperator::Spill => Tree::Call("ANCHORARRAY".into(), vec![inner(expr)?]),
                UnaryOperator::ImplicitIntersection => Tree::Call("SINGLE".into(), vec![inner(expr)?]),
                _ => return Err(unknown_operator()),
            },
            ASTNodeType::BinaryOp { .. } => {
                let (mut first, mut rest) = (node, Vec::new());
                while let ASTNodeType::BinaryOp { op, left, right } = &first.node_type {
                    rest.push((operator(*op)?, inner(right)?));
                    first = left;
                }
                rest.reverse();
                Tree::Chain(inner(first)?.into(), rest)
            }
            ASTNodeType::Function { name, args } => {
                self.call(name, args.iter().map(inner).collect::<Result<_, _>>()?)?
            }
            ASTNodeType::Call { callee, args } => {
                Tree::Invoke(inner(callee)?.into(), args.iter().map(inner).collect::<Result<_, _>>()?)
            }
            ASTNodeType::Array(rows) => array(rows)?,
        })
    }

    fn reference(&self, reference: &ReferenceType) -> Tree {
        use ReferenceType::{Cell, Cell3D, External, NamedRange, Range, Range3D, Table};
        let sheets = match reference {
            Cell { sheet, .. } | Range { sheet, .. } => sheet.as_ref().map(|sheet| (sheet, sheet)),
            Cell3D { sheet_first, sheet_last, .. } | Range3D { sheet_first, sheet_last, .. } => {
                Some((sheet_first, sheet_last))
            }
            _ => None,
        };
        let (rows, columns) = match *reference {
            Cell { row, col, row_abs, col_abs, .. } | Cell3D { row, col, row_abs, col_abs, .. } => {
                ([(Some(row), row_abs); 2], [(Some(col), col_abs); 2])
            }
            Range {
                start_row,
                start_col,
                end_row,
                end_col,
                start_row_abs,
                start_col_abs,
                end_row_abs,
                end_col_abs,
                ..
            }
            | Range3D {
                start_row,
                start_col,
                end_row,
                end_col,
                start_row_abs,
                start_col_abs,
                end_row_abs,
                end_col_abs,
                ..
            } => (
                [(start_row, start_row_abs), (end_row, end_row_abs)],
                [(start_col, start_col_abs), (end_col, end_col_abs)],
            ),
            External(_) => return Tree::Unusable(FaultKind::ExternalLink),
            Table(ref table) => return structured::resolve(table, self.anchor, self.workbook),
            NamedRange(ref name) => return self.name(name),
        };
        let sheets = match sheets.map(|(a, b)| self.workbook.sheet_named(a).zip(self.workbook.sheet_named(b))) {
            Some(None) if sheets.is_some_and(|(name, _)| name.contains('[')) => {
                return Tree::Unusable(FaultKind::ExternalLink);
            }
            Some(None) => {
                let names = sheets.into_iter().flat_map(|(first, last)| [first, last]);
                let missing = names.into_iter().find(|name| self.workbook.sheet_named(name).is_none());
                return missing_sheet(missing.map_or("", String::as_str));
            }
            found => found.flatten().map(|(a, b)| (a.min(b), a.max(b))),
        };
        match lines(rows, self.anchor.row, MAX_ROWS).zip(lines(columns, self.anchor.column, MAX_COLUMNS)) {
            Some((rows, columns)) => Tree::Reference(Reference { sheets, rows, columns }),
            None => Tree::Broken(FaultKind::Missing("cells beyond the edge of the sheet".into()), ErrorKind::Name),
        }
    }

    fn name(&self, text: &str) -> Tree {
        let (sheet, name) = text.rsplit_once('!').unwrap_or(("", text));
        // `[0]!Name` is this workbook's own.
        if sheet.contains('[') && sheet != "[0]" {
            return Tree::Unusable(FaultKind::ExternalLink);
        }
        let sheet = sheet.trim_matches('\'').replace("''", "'");
        let index = self.workbook.sheet_named(&sheet);
        let is_own_workbook = sheet.is_empty() || sheet == "[0]" || sheet.to_lowercase().contains(".xls");
        if index.is_none() && !is_own_workbook {
            return missing_sheet(&sheet);
        }
        Tree::Name(name.to_uppercase().into(), index)
    }

    fn call(&self, written: &str, mut arguments: Vec<Tree>) -> Result<Tree, FaultKind> {
        let (written, from_sheets) = (written.to_uppercase(), self.workbook.from_sheets);
        let mut name = written.trim_start_matches("_XLFN.").trim_start_matches("_XLWS.");
        if from_sheets {
            name = name.trim_start_matches("_XLUDF.");
        }
        match (name, arguments.len()) {
            ("LAMBDA", _) if let Some(lambda) = lambda(&mut arguments) => return Ok(Tree::Lambda(Arc::new(lambda))),
            ("IFERROR" | "IFNA", 1) if from_sheets => arguments.push(Tree::Literal(Value::Blank)),
            // In Sheets it is CONCATENATE that joins whole ranges, and CONCAT that joins pairs.
            ("CONCATENATE", _) if from_sheets => name = "CONCAT",
            ("CONCAT", 2) if from_sheets && written == name => name = "CONCATENATE",
            // The references in its text cannot be seen, so its saved value must not stand in.
            ("__XLUDF.DUMMYFUNCTION", _) => {
                return Err(FaultKind::Syntax("a formula of Google Sheets was changed after it was exported".into()));
            }
            _ => {}
        }
        let in_sheets = functions::name_in_sheets(name);
        let is_sheets_own = from_sheets
            && functions::named(&in_sheets).is_some()
            && (self.is_wrapped || functions::named(name).is_none());
        Ok(Tree::Call(if is_sheets_own { in_sheets.into() } else { name.into() }, arguments))
    }
}

fn missing_sheet(name: &str) -> Tree {
    Tree::Broken(FaultKind::Missing(format!("the sheet \"{name}\", which does not exist").into()), ErrorKind::Ref)
}

/// Takes the arguments of `LAMBDA`, if they are names and then a result.
fn lambda(arguments: &mut Vec<Tree>) -> Option<Lambda> {
    /// Marks an optional parameter where it is declared, but not where it is used.
    const OPTIONAL: &str = "_XLOP.";
    let name = |tree: &Tree| if let Tree::Name(name, None) = tree { Some(name.to_string()) } else { None };
    let names: Vec<String> = arguments.split_last()?.1.iter().map(name).collect::<Option<_>>()?;
    Some(Lambda {
        required: names.iter().take_while(|name| !name.starts_with(OPTIONAL)).count(),
        parameters: names.iter().map(|name| name.replace(OPTIONAL, "_XLPM.").into()).collect(),
        body: arguments.pop()?,
    })
}

/// Two rows or columns counted from 1, each absent in a whole column or row, and whether each has a `$`.
fn lines(ends: [(Option<u32>, bool); 2], anchor: u32, count: u32) -> Option<[Line; 2]> {
    let line = |(number, fixed): (Option<u32>, bool), edge| match number {
        None => Some(Line::Fixed(edge)),
        Some(number) if !(1..=count).contains(&number) => None,
        Some(number) if fixed => Some(Line::Fixed(number - 1)),
        Some(number) => Some(Line::Relative(number as i32 - 1 - anchor as i32)),
    };
    Some([line(ends[0], 0)?, line(ends[1], count - 1)?])
}

fn array(rows: &[Vec<ASTNode>]) -> Result<Tree, FaultKind> {
    let literal = |node: &ASTNode| match &node.node_type {
        ASTNodeType::Literal(literal) => Some(value(literal)),
        _ => None,
    };
    let constant = |node: &ASTNode| match &node.node_type {
        ASTNodeType::UnaryOp { op, expr } => match (op, literal(expr)?) {
            (UnaryOperator::Minus, Value::Number(number)) => Some(Value::from(-number)),
            (UnaryOperator::Plus, value) => Some(value),
            _ => None,
        },
        _ => literal(node),
    };
    let width = rows.first().map_or(0, Vec::len);
    let values: Option<Box<[Value]>> = rows.iter().flatten().map(constant).collect();
    match values.filter(|_| width > 0 && rows.iter().all(|row| row.len() == width)) {
        Some(values) => Ok(Tree::Array(width, values)),
        None => Err(FaultKind::Syntax("an array in braces needs rows of constants, all of one length".into())),
    }
}

fn value(literal: &LiteralValue) -> Value {
    match literal {
        LiteralValue::Int(number) => Value::from(*number as f64),
        LiteralValue::Number(number) => Value::from(*number),
        LiteralValue::Text(text) => Value::from(text.as_str()),
        LiteralValue::Boolean(truth) => Value::from(*truth),
        LiteralValue::Error(error) => Value::from(match error.kind {
            ExcelErrorKind::Null => ErrorKind::Null,
            ExcelErrorKind::Ref => ErrorKind::Ref,
            ExcelErrorKind::Name => ErrorKind::Name,
            ExcelErrorKind::Div => ErrorKind::Div0,
            ExcelErrorKind::Na => ErrorKind::NotAvailable,
            ExcelErrorKind::Num => ErrorKind::Num,
            _ => ErrorKind::Value,
        }),
        _ => Value::Blank,
    }
}

fn unknown_operator() -> FaultKind {
    FaultKind::Syntax("an operator is unknown".into())
}

fn operator(operator: BinaryOperator) -> Result<Operator, FaultKind> {
    Ok(match operator {
        BinaryOperator::Add => Operator::Add,
        BinaryOperator::Subtract => Operator::Subtract,
        BinaryOperator::Multiply => Operator::Multiply,
        BinaryOperator::Divide => Operator::Divide,
        BinaryOperator::Power => Operator::Power,
        BinaryOperator::Concat => Operator::Join,
        BinaryOperator::Equal => Operator::Compare(Comparison::Equal),
        BinaryOperator::NotEqual => Operator::Compare(Comparison::NotEqual),
        BinaryOperator::Less => Operator::Compare(Comparison::Less),
        BinaryOperator::Greater => Operator::Compare(Comparison::Greater),
        BinaryOperator::LessEqual => Operator::Compare(Comparison::AtMost),
        BinaryOperator::GreaterEqual => Operator::Compare(Comparison::AtLeast),
        BinaryOperator::Range => Operator::Span,
        BinaryOperator::Union => Operator::Union,
        BinaryOperator::Intersection => Operator::Intersection,
        _ => return Err(unknown_operator()),
    })
}
