"""Random C and C++ programs that record for themselves which pieces and branches they reached.

One tree is written out twice. The natural program has no recording in it, and is what profctl
measures. Its twin is built plainly and gives the truth:

    if (a && b)         R(1); if (B(2, a) && (R(4), B(5, b)))
        break;          { R(7); break; }

Both must print the same checksum. Nothing here knows how profctl finds its answers.

  tree                                       the tree, and the notation that builds it
  expressions, statements, macros, program   the generator, each built on the one before
  layout                                     a tree as natural text, and the tokens of each line
  rules                                      the answers that the rules allow for a line
  support, trial                             building and running many programs at once
"""
