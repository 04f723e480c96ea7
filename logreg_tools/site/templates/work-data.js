document.currentScript.data = {{ data|tojson }};
