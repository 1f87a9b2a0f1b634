// Prints a line of JSON for each function in the TypeScript files that are named on standard input.
const fs = require("fs");
const ts = require("typescript");

function describe(file, name, declaration, body) {
  const tree = [];
  const tokens = [];
  const offset = (position) => Buffer.byteLength(file.text.slice(0, position));
  const overloads = (declaration.parent.members ?? declaration.parent.statements).filter(
    (other) => other.kind === declaration.kind && other.name && !other.body,
  );
  function visit(node) {
    if (ts.isParenthesizedExpression(node)) return visit(node.expression);
    if (ts.isJsxText(node)) return void tree.push(...node.text.split(/\s+/).filter(Boolean));
    tree.push(node.kind, node.text, node.operator, node.flags & ts.NodeFlags.BlockScoped);
    const isOperator = ts.isBinaryExpression(node.parent) && node === node.parent.operatorToken;
    const isWord = ts.isIdentifier(node) || ts.isLiteralExpression(node);
    if ((isOperator || isWord) && !ts.isRegularExpressionLiteral(node) && node.pos >= body.pos) {
      tokens.push([offset(node.getStart()), offset(node.end)]);
    }
    ts.forEachChild(node, visit);
    tree.push(")");
  }
  overloads.filter((other) => other.name.text === declaration.name.text).forEach(visit);
  visit(declaration);
  console.log(JSON.stringify([file.fileName, name, tree.join(" "), tokens]));
}

for (const path of fs.readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const file = ts.createSourceFile(path, fs.readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
  for (const statement of file.parseDiagnostics.length ? [] : file.statements) {
    if (ts.isFunctionDeclaration(statement) && statement.name && statement.body) {
      describe(file, statement.name.text, statement, statement.body);
    } else if (ts.isClassDeclaration(statement) && statement.name) {
      for (const member of statement.members) {
        if (ts.isMethodDeclaration(member) && member.body && member.name.text) {
          describe(file, `${statement.name.text}.${member.name.text}`, member, member.body);
        }
      }
    } else if (ts.isVariableStatement(statement)) {
      const [{ name, initializer }, ...others] = statement.declarationList.declarations;
      if (!others.length && name.text && initializer && ts.isArrowFunction(initializer)) {
        describe(file, name.text, statement, initializer.body);
      }
    }
  }
}
