(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs
               '((python-base-mode java-mode java-ts-mode js-base-mode
                  typescript-ts-base-mode go-mode go-ts-mode)
                 "sscs-lsp" "--stdio")))
