project('codec', 'c', default_options: ['optimization=2', 'werror=true'])
executable('codec', 'main.c', link_with: shared_library('steps', 'digest.c', 'steps.c'))
