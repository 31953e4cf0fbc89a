from threadpost_cli.main import main

main()
