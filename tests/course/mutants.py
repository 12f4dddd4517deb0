"""A reference answer with one operator, constant or comparison changed, or one call dropped."""

import ast
import copy

from helpers.kit.definitions import definition

SWAPS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.Mult],
    ast.FloorDiv: [ast.Mult, ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.LShift: [ast.RShift],
    ast.RShift: [ast.LShift],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}


def altered(node, **fields):
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def variants(node):
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            return [altered(node, op=new()) for new in SWAPS.get(type(op), [])]
        case ast.Compare(ops=ops):
            return [
                altered(node, ops=[*ops[:i], new(), *ops[i + 1 :]])
                for i, op in enumerate(ops)
                for new in SWAPS[type(op)]
            ]
        case ast.UnaryOp(operand=operand):
            return [operand]
        case ast.Constant(value=bool(value)):
            return [ast.Constant(not value)]
        case ast.Constant(value=int(value) | float(value)):
            return [ast.Constant(value + 1), ast.Constant(value - 1)]
        case ast.Constant(value=str(value)):
            return [ast.Constant(value + "x")]
        case ast.Expr(value=ast.Call()):
            return [ast.Pass()]
        case ast.Call(func=func, args=args):
            receiver = [func.value] if isinstance(func, ast.Attribute) else []
            return [arg for arg in args[:1] if not isinstance(arg, ast.Starred)] + receiver
    return []


def rewrites(node):
    """Each tree that differs from `node` in one place."""
    yield from variants(node)
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or isinstance(node, ast.Raise):  # wording is not behaviour
        return
    for name, child in ast.iter_fields(node):
        if name in ("annotation", "returns"):
            continue
        if isinstance(child, ast.AST):
            yield from (altered(node, **{name: new}) for new in rewrites(child))
        elif isinstance(child, list):
            for i, item in enumerate(child):
                for new in rewrites(item) if isinstance(item, ast.AST) else []:
                    yield altered(node, **{name: [*child[:i], new, *child[i + 1 :]]})


def mutants(exercise):
    """Each mutant's changed line, with its whole source."""
    tree = ast.parse(definition(exercise.solutions, exercise.defines))
    original = ast.unparse(tree).splitlines()
    for mutant in rewrites(tree):
        code = ast.unparse(ast.fix_missing_locations(mutant))
        changed = [new for old, new in zip(original, code.splitlines()) if old != new]
        if changed:
            yield changed[0].strip(), code
